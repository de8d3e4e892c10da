package io.onefold.core.internal.storage;

import io.onefold.core.internal.model.BlockInfo;

/** A block, its frame, and where its stored bytes start in that frame. */
public record Location(BlockInfo info, Frame frame, int offset) {}
