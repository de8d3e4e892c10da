/**
 * The system as arrays of numbers, which the algorithms share. A component is known by its slot, which is its group
 * times the width, plus its index.
 */
@NullMarked
package io.onefold.balancer.internal.model;

import org.jspecify.annotations.NullMarked;
