/** The format of a pack: a header, frames of blocks, and a table of contents. It does not care where the bytes are kept. */
@NullMarked
package io.onefold.core.internal.pack;

import org.jspecify.annotations.NullMarked;
