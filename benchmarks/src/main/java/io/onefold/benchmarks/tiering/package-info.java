/** Times the cloud tier's batch job on made-up recipes. */
@NullMarked
package io.onefold.benchmarks.tiering;

import org.jspecify.annotations.NullMarked;
