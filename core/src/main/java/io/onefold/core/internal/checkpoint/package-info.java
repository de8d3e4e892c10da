/**
 * Bogdan Nicolae's collective dump, with a restore and a commit on all ranks. Every class here acts for one rank, and the ranks
 * run the same steps in the same order.
 */
@NullMarked
package io.onefold.core.internal.checkpoint;

import org.jspecify.annotations.NullMarked;
