/** Collective checkpoints: several processes save their state together, and send only the chunks that too few of them have. Start with {@link io.onefold.core.checkpoint.Checkpoints}. */
@NullMarked
package io.onefold.core.checkpoint;

import org.jspecify.annotations.NullMarked;
