package io.onefold.core.internal.model;

import io.onefold.core.internal.format.Bytes;

/**
 * A block as it goes into a frame or a segment.
 *
 * @param bytes the delta, or the plain body
 */
public record StoredBlock(BlockInfo info, Bytes bytes) {}
