/** Runs a batch job's steps, which are functions over partitions, and carries records from one step to the next. */
@NullMarked
package io.onefold.tiering.internal.flow;

import org.jspecify.annotations.NullMarked;
