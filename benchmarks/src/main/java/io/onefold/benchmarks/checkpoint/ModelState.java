package io.onefold.benchmarks.checkpoint;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/**
 * A rank's state, with about the redundancy that Nicolae measured in two simulations: 30% of a rank's chunks are distinct, and 5%
 * are its own. Ranks differ in how much is their own. The chunks are random, so compression plays no part.
 */
final class ModelState {
    private static final double COMMON_SHARE = 0.25;
    private static final double MEAN_OWN_SHARE = 0.05;

    private ModelState() {}

    static ByteBuffer of(int rank, int sizeBytes, int chunkBytes) {
        SplittableRandom random = new SplittableRandom(rank);
        double ownShare = Math.min(1 - COMMON_SHARE, MEAN_OWN_SHARE * random.nextExponential());
        int chunks = sizeBytes / chunkBytes;
        int common = (int) (chunks * COMMON_SHARE);
        int own = (int) (chunks * ownShare);
        ByteBuffer state = ByteBuffer.allocate(sizeBytes);
        byte[] chunk = new byte[chunkBytes];
        for (int i = 0; i < chunks; i++) {
            new SplittableRandom(i < own ? random.nextLong() : -1 - i % common).nextBytes(chunk);
            state.put(chunk);
        }
        return state.flip();
    }
}
