/** Chooses where a stream is cut into blocks. The choice depends on the bytes alone, never on how they arrive. */
@NullMarked
package io.onefold.core.internal.cut;

import org.jspecify.annotations.NullMarked;
