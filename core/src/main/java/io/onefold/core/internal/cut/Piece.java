package io.onefold.core.internal.cut;

import io.onefold.core.internal.format.Bytes;

/**
 * A stretch of a stream between two cuts.
 *
 * @param literal whether it goes into the blob's tree as it is, and gets no block of its own
 */
public record Piece(Bytes bytes, boolean literal) {}
