package io.onefold.core.internal.delta;

import io.onefold.core.Address;
import io.onefold.core.internal.storage.BlockIndex;

/** When a delta is better than a whole block. */
final class DeltaPolicy {
    /** The base's address, in the pack's table and in the index. */
    private static final int OVERHEAD_BYTES = 2 * Address.BYTES;

    private static final int CLEAR_WIN_PERCENT = 75;
    private static final int WORN_OUT_PERCENT = 125;

    private DeltaPolicy() {}

    /** So small that neither a better base nor an exact comparison is worth the time. */
    static boolean isExcellent(int deltaBytes, int wholeBytes) {
        return deltaBytes + OVERHEAD_BYTES < wholeBytes / 8;
    }

    /** A delta costs a second read and can be no base, so a narrow win is none. */
    static boolean clearlyWins(int deltaBytes, int wholeBytes) {
        return 100L * (deltaBytes + OVERHEAD_BYTES) < (long) CLEAR_WIN_PERCENT * wholeBytes;
    }

    /**
     * Deltas grow as a series moves away from their base. The cost per version is least if a fresh base is stored when
     * the next delta would cost more than the versions so far have on average, the base included. The margin keeps a base
     * whose deltas merely vary.
     */
    static boolean baseIsWornOut(int deltaBytes, int wholeBytes, BlockIndex.BaseUse use) {
        long averageBytes = (wholeBytes + use.bytes()) / (1 + use.deltas());
        return 100L * deltaBytes > WORN_OUT_PERCENT * averageBytes;
    }
}
