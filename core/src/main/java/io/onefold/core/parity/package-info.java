/** Parity sets protect files that stay where they are, and code each distinct block once. Start with {@link io.onefold.core.parity.ParitySet}. */
@NullMarked
package io.onefold.core.parity;

import org.jspecify.annotations.NullMarked;
