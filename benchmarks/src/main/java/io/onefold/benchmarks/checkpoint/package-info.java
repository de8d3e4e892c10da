/** Compares collective dumps with full replication and with local deduplication, on a model of an application's state. */
@NullMarked
package io.onefold.benchmarks.checkpoint;

import org.jspecify.annotations.NullMarked;
