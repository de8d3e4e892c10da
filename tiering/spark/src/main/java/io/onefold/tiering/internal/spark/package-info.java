/** Runs the tier's batch jobs on Apache Spark. The steps are the same as in one process; only the bytes travel otherwise. */
@NullMarked
package io.onefold.tiering.internal.spark;

import org.jspecify.annotations.NullMarked;
