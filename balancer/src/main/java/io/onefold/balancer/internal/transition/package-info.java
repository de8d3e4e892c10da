/**
 * Finds steps towards a target that are safe in whatever order they finish. A step starts from one move, and grows by
 * the moves that make room for it.
 */
@NullMarked
package io.onefold.balancer.internal.transition;

import org.jspecify.annotations.NullMarked;
