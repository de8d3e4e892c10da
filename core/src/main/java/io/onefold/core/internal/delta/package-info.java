/** Finds, for a new block, a similar one to encode it against. It also decides when a delta is not worth having. */
@NullMarked
package io.onefold.core.internal.delta;

import org.jspecify.annotations.NullMarked;
