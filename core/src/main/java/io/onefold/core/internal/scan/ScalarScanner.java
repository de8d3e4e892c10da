package io.onefold.core.internal.scan;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The reference that defines what every scanner must answer. */
public final class ScalarScanner implements Scanner {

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
}
