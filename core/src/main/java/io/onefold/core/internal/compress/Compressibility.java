package io.onefold.core.internal.compress;

import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.scan.Scanner;
import java.nio.ByteBuffer;

/** Tells, for a small share of the cost of trying, whether compression could gain anything. */
public final class Compressibility {
    private static final int STRETCH_BYTES = 32 << 10;
    private static final int RUNS = 32;
    private static final int RUN_BYTES = 16;
    private static final int SAMPLE_BYTES = RUNS * RUN_BYTES;

    /** Random bytes give 511 equal pairs in a sample, give or take 23. Seven bits of entropy a byte give twice that. */
    private static final int MAX_EQUAL_PAIRS = 640;

    /** About one position in 1,024 has a hash below this. */
    private static final int ANCHOR_LIMIT = Integer.MIN_VALUE + (1 << 22);

    private static final int SEEN_BITS = 11;

    private Compressibility() {}

    public static boolean mayShrink(Bytes bytes, Scanner scanner) {
        int stretches = Math.ceilDiv(bytes.length(), STRETCH_BYTES);
        if (bytes.length() < 8 * SAMPLE_BYTES) {
            return true;
        }
        int stretchBytes = bytes.length() / stretches;
        for (int i = 0; i < stretches; i++) {
            if (hasUnevenBytes(bytes.slice(i * stretchBytes, stretchBytes))) {
                return true;
            }
        }
        return repeatsItself(bytes, scanner);
    }

    private static boolean hasUnevenBytes(Bytes stretch) {
        int[] counts = new int[256];
        int equalPairs = 0;
        int stride = stretch.length() / RUNS;
        for (int run = 0; run < RUNS; run++) {
            int start = stretch.offset() + run * stride;
            for (int at = start; at < start + RUN_BYTES; at++) {
                equalPairs += counts[stretch.array()[at] & 0xFF]++;
            }
        }
        return equalPairs > MAX_EQUAL_PAIRS;
    }

    /** Evenly spread bytes still shrink if stretches of them recur. Positions chosen by content recur with them. */
    private static boolean repeatsItself(Bytes bytes, Scanner scanner) {
        ByteBuffer words = ByteBuffer.wrap(bytes.array());
        // A word that another pushes out may recur unnoticed, but a stretch worth compressing has several.
        long[] seen = new long[1 << SEEN_BITS];
        int anchors = 0;
        int repeats = 0;
        int end = bytes.end() - Long.BYTES;
        for (int at = bytes.offset(); (at = scanner.nextHashBelow(bytes.array(), at, end, ANCHOR_LIMIT)) < end; at++) {
            long word = words.getLong(at);
            int slot = (int) ((word * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SEEN_BITS));
            if (seen[slot] == word && ++repeats > 2) {
                return true;
            }
            seen[slot] = word;
            anchors++;
        }
        // A pattern with a short period may have no such position at all.
        return anchors == 0;
    }
}
