package io.onefold.core.internal.cut;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The little that cutting needs from a tar header of any dialect: v7, ustar, pax or GNU. Names are never read.
 *
 * @param contentBytes the size of what follows, without its padding
 * @param describesNext whether what follows is only a long name or attributes for the next member
 * @param sparseMapFollows whether more of a GNU sparse member's map comes before its content
 */
record TarHeader(long contentBytes, boolean describesNext, boolean sparseMapFollows) {
    static final int BYTES = 512;

    private static final int SIZE_AT = 124;
    private static final int SIZE_BYTES = 12;
    private static final int CHECKSUM_AT = 148;
    private static final int CHECKSUM_BYTES = 8;
    private static final int TYPE_AT = 156;

    private static final int SPARSE_FLAG_AT = 482;
    private static final int SPARSE_MAP_FLAG_AT = 504;
    private static final long MAX_CONTENT_BYTES = 1L << 56;

    /** The time and the checksum lie side by side, and hold only octal digits, spaces and zero bytes. */
    private static final int NUMBERS_AT = 136;

    /** A word at every so many bytes is sure to fall wholly inside those two fields. */
    private static final int STRIDE = CHECKSUM_AT + CHECKSUM_BYTES - NUMBERS_AT - Long.BYTES + 1;

    private static final long BITS_IN_NO_NUMBER = 0xC8C8C8C8C8C8C8C8L;
    private static final long BITS_IN_EVERY_DIGIT = 0x3030303030303030L;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** The header that starts at {@code at}, or null if these bytes, which go on until {@code end}, are not one. */
    static @Nullable TarHeader parse(byte[] data, int at, int end) {
        if (end - at < BYTES) {
            return null;
        }
        long checksum = octal(data, at + CHECKSUM_AT, CHECKSUM_BYTES);
        long size = checksum <= 0 ? -1 : size(data, at + SIZE_AT);
        if (size < 0 || !sumsTo(data, at, checksum)) {
            return null;
        }
        return switch (data[at + TYPE_AT]) {
            // Links, devices, folders and pipes have no content, whatever size they state.
            case '1', '2', '3', '4', '5', '6' -> new TarHeader(0, false, false);
            case 'x', 'g', 'X', 'L', 'K' -> new TarHeader(size, true, false);
            case 'S' -> new TarHeader(size, false, data[at + SPARSE_FLAG_AT] != 0);
            default -> new TarHeader(size, false, false);
        };
    }

    /** Where the first header starts from {@code from} up to but not including {@code to}, or {@code to} if none does. */
    static int find(byte[] data, int from, int to, int end) {
        int limit = Math.min(to, end - BYTES + 1);
        for (int first = from; first < limit; first += STRIDE) {
            long word = (long) WORDS.get(data, first + NUMBERS_AT + STRIDE - 1);
            if ((word & BITS_IN_NO_NUMBER) == 0 && Long.bitCount(word & BITS_IN_EVERY_DIGIT) >= Long.BYTES) {
                for (int start = first; start < Math.min(limit, first + STRIDE); start++) {
                    if (checksumEndsInZero(data, start) && parse(data, start, end) != null) {
                        return start;
                    }
                }
            }
        }
        return to;
    }

    /** Every dialect ends it so, and text that is full of numbers does not. */
    private static boolean checksumEndsInZero(byte[] data, int at) {
        return data[at + CHECKSUM_AT + CHECKSUM_BYTES - 2] == 0 || data[at + CHECKSUM_AT + CHECKSUM_BYTES - 1] == 0;
    }

    /** Whether another block of a sparse map follows the one at {@code at}. */
    static boolean sparseMapGoesOn(byte[] data, int at) {
        return data[at + SPARSE_MAP_FLAG_AT] != 0;
    }

    int paddingBytes() {
        return (int) (-contentBytes & (BYTES - 1));
    }

    /** The checksum's own field counts as spaces. Some old programs added the bytes up with their signs. */
    private static boolean sumsTo(byte[] data, int at, long checksum) {
        int signed = 0;
        int negatives = 0;
        for (int i = at; i < at + BYTES; i++) {
            signed += data[i];
            negatives += data[i] >>> 31;
        }
        for (int i = at + CHECKSUM_AT; i < at + CHECKSUM_AT + CHECKSUM_BYTES; i++) {
            signed += ' ' - data[i];
            negatives -= data[i] >>> 31;
        }
        return checksum == signed + 256L * negatives || checksum == signed;
    }

    /** Octal, or base 256 if the first bit is set. Negative if it is neither. */
    private static long size(byte[] data, int at) {
        if (data[at] != (byte) 0x80) {
            return octal(data, at, SIZE_BYTES);
        }
        long size = 0;
        for (int i = at + 1; i < at + SIZE_BYTES; i++) {
            size = (size << 8) | (data[i] & 0xFF);
            if (size >= MAX_CONTENT_BYTES >> 8 && i < at + SIZE_BYTES - 1) {
                return -1;
            }
        }
        return size;
    }

    /** Spaces, digits, and then the field's end, a space or a zero byte. Negative for anything else. */
    private static long octal(byte[] data, int at, int length) {
        int i = at;
        while (i < at + length && data[i] == ' ') {
            i++;
        }
        long value = 0;
        for (; i < at + length && data[i] >= '0' && data[i] <= '7'; i++) {
            value = 8 * value + data[i] - '0';
        }
        return i == at + length || data[i] == 0 || data[i] == ' ' ? value : -1;
    }
}
