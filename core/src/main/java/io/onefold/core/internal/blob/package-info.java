/** Blobs: streams kept as trees of blocks with lengths. This is where a stream's stages are set side by side. */
@NullMarked
package io.onefold.core.internal.blob;

import org.jspecify.annotations.NullMarked;
