package io.onefold.core.internal.scan;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * Four loads, each one byte further on, hold the words at every position of a vector's width. Vectors only find the
 * stretch that has the answer, and the scalar scanner finds it there.
 */
public final class VectorScanner implements Scanner {
    private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Integer> INTS = BYTES.withLanes(int.class);
    private static final int WIDTH = BYTES.length();
    private static final int TILE = 1024;

    private final ScalarScanner scalar = new ScalarScanner();

    @Override
    public int leastHash(byte[] data, int from, int to) {
        if (to - from < TILE) {
            return scalar.leastHash(data, from, to);
        }
        int bestTile = from;
        int least = Integer.MAX_VALUE;
        for (int at = from; at < to; at += TILE) {
            // The last tile overlaps the one before it, which cannot change the first least position.
            int tile = Math.min(at, to - TILE);
            int leastInTile = leastInTile(data, tile);
            if (leastInTile < least) {
                least = leastInTile;
                bestTile = tile;
            }
        }
        return least == Integer.MAX_VALUE ? from : nextHashBelow(data, bestTile, to, least + 1);
    }

    private static int leastInTile(byte[] data, int tile) {
        IntVector least = IntVector.broadcast(INTS, Integer.MAX_VALUE);
        for (int at = 0; at < TILE; at += WIDTH) {
            least = least.min(leastHashes(data, tile + at));
        }
        return least.reduceLanes(VectorOperators.MIN);
    }

    @Override
    public int nextHashBelow(byte[] data, int from, int to, int limit) {
        int at = from;
        for (; at <= to - WIDTH; at += WIDTH) {
            int lane = leastHashes(data, at).lt(limit).firstTrue();
            if (lane < INTS.length()) {
                return scalar.nextHashBelow(data, at + lane * Integer.BYTES, to, limit);
            }
        }
        return scalar.nextHashBelow(data, at, to, limit);
    }

    private static IntVector leastHashes(byte[] data, int at) {
        IntVector even = words(data, at).mul(MULTIPLIER).min(words(data, at + 2).mul(MULTIPLIER));
        IntVector odd =
                words(data, at + 1).mul(MULTIPLIER).min(words(data, at + 3).mul(MULTIPLIER));
        return even.min(odd);
    }

    private static IntVector words(byte[] data, int at) {
        return ByteVector.fromArray(BYTES, data, at).reinterpretAsInts();
    }
}
