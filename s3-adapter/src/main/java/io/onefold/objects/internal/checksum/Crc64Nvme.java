package io.onefold.objects.internal.checksum;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** CRC-64/NVME, sixteen bytes a step. */
final class Crc64Nvme {
    static final long REFLECTED_POLYNOMIAL = 0x9A6C9329AC4BC9B5L;

    private static final int SLICES = 16;
    /** At {@code 256 * n + b}, what the byte b adds to the CRC when n bytes follow it. */
    private static final long[] TABLE = table();

    private long state = -1;

    void update(ByteBuffer source) {
        ByteBuffer bytes = source.slice().order(ByteOrder.LITTLE_ENDIAN);
        long crc = state;
        int at = 0;
        for (int last = bytes.limit() - SLICES; at <= last; at += SLICES) {
            crc = fold(bytes.getLong(at + Long.BYTES), 0) ^ fold(crc ^ bytes.getLong(at), Long.BYTES * 256);
        }
        for (; at < bytes.limit(); at++) {
            crc = TABLE[(int) (crc ^ bytes.get(at)) & 0xFF] ^ (crc >>> 8);
        }
        state = crc;
    }

    long value() {
        return ~state;
    }

    private static long fold(long word, int base) {
        return TABLE[base + 7 * 256 + ((int) word & 0xFF)]
                ^ TABLE[base + 6 * 256 + ((int) (word >>> 8) & 0xFF)]
                ^ TABLE[base + 5 * 256 + ((int) (word >>> 16) & 0xFF)]
                ^ TABLE[base + 4 * 256 + ((int) (word >>> 24) & 0xFF)]
                ^ TABLE[base + 3 * 256 + ((int) (word >>> 32) & 0xFF)]
                ^ TABLE[base + 2 * 256 + ((int) (word >>> 40) & 0xFF)]
                ^ TABLE[base + 256 + ((int) (word >>> 48) & 0xFF)]
                ^ TABLE[base + (int) (word >>> 56)];
    }

    private static long[] table() {
        long[] table = new long[SLICES * 256];
        for (int value = 0; value < 256; value++) {
            long crc = value;
            for (int bit = 0; bit < 8; bit++) {
                crc = (crc >>> 1) ^ (-(crc & 1) & REFLECTED_POLYNOMIAL);
            }
            table[value] = crc;
        }
        for (int i = 256; i < table.length; i++) {
            long shorter = table[i - 256];
            table[i] = table[(int) shorter & 0xFF] ^ (shorter >>> 8);
        }
        return table;
    }
}
