/**
 * Reaches the best capacity at the least cost, as a min-cost flow of components between devices. The network of groups
 * times devices is never built: its arcs are computed when they are needed.
 */
@NullMarked
package io.onefold.balancer.internal.exact;

import org.jspecify.annotations.NullMarked;
