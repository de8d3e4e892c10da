package io.onefold.core.internal.scan;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The reference that defines what every scanner must answer. */
public final class ScalarScanner implements Scanner {
    private static final int TAR_MAGIC = 'u' | ('s' << 8) | ('t' << 16) | ('a' << 24);
    private static final int CHECKSUM_END = '0' | (' ' << 16);
    private static final int CHECKSUM_END_MASK = 0x00FFFFF8;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    static int word(byte[] data, int position) {
        return (int) WORDS.get(data, position);
    }

    static int hash(byte[] data, int position) {
        return word(data, position) * MULTIPLIER;
    }

    @Override
    public int leastHash(byte[] data, int from, int to) {
        int best = from;
        int least = hash(data, from);
        for (int at = from + 1; (at = nextHashBelow(data, at, to, least)) < to; at++) {
            best = at;
            least = hash(data, at);
        }
        return best;
    }

    @Override
    public int nextHashBelow(byte[] data, int from, int to, int limit) {
        for (int at = from; at < to; at++) {
            if (hash(data, at) < limit) {
                return at;
            }
        }
        return to;
    }

    @Override
    public int nextTarMark(byte[] data, int from, int to) {
        for (int at = from; at < to; at++) {
            int word = word(data, at);
            if (word == TAR_MAGIC || (word & CHECKSUM_END_MASK) == CHECKSUM_END) {
                return at;
            }
        }
        return to;
    }
}
