/**
 * Improves the twelve dimensions of the full score in order, by relocations, swaps, pushes and three-cycles. The score
 * is never computed whole, only its change by one such operation.
 */
@NullMarked
package io.onefold.balancer.internal.climb;

import org.jspecify.annotations.NullMarked;
