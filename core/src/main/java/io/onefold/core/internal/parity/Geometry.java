package io.onefold.core.internal.parity;

import io.onefold.core.internal.erasure.ReedSolomon;

/** A set's code, K+M, and the size of its blocks. */
public record Geometry(int subFiles, int parityFiles, int blockBytes) {
    private static final int MIN_BLOCK_BYTES = 512;
    static final int MAX_BLOCK_BYTES = 1 << 20;

    public Geometry {
        if (subFiles < 1 || parityFiles < 1 || subFiles > ReedSolomon.MAX_SHARDS - parityFiles) {
            throw new IllegalArgumentException("parity K+M needs K and M of 1 or more, and at most %d in all, not %d+%d"
                    .formatted(ReedSolomon.MAX_SHARDS, subFiles, parityFiles));
        }
        if (blockBytes < MIN_BLOCK_BYTES || blockBytes > MAX_BLOCK_BYTES) {
            throw new IllegalArgumentException("a block takes 512 bytes to 1 MiB, not " + blockBytes + " bytes");
        }
    }

    long blocksIn(long bytes) {
        return Math.ceilDiv(bytes, blockBytes);
    }

    /** The last block of a file may be short. */
    int lengthOf(long block, long fileBytes) {
        return (int) Math.min(blockBytes, fileBytes - block * blockBytes);
    }

    ReedSolomon code() {
        return new ReedSolomon(subFiles, parityFiles);
    }
}
