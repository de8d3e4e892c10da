/**
 * Places groups of components on racks, servers and devices, after Derrick in Andrzej Jackowski's dissertation.
 * {@link io.onefold.balancer.Planner} says where they belong, {@link io.onefold.balancer.TransitionGuide} how to get
 * there, and {@link io.onefold.balancer.TemporaryHomes} where they stay while a device is down.
 */
@NullMarked
package io.onefold.balancer;

import org.jspecify.annotations.NullMarked;
