package io.onefold.core.internal.format;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.zip.CRC32C;

/** A view of part of an array. Whoever makes one says how long the array stays unchanged. */
public final class Bytes {
    public static final Bytes EMPTY = of(new byte[0]);

    /** Views of this array stand in for runs of zeros. Nothing may write to it. */
    private static final byte[] ZEROS = new byte[128 << 10];

    private final byte[] array;
    private final int offset;
    private final int length;

    public Bytes(byte[] array, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, array.length);
        this.array = array;
        this.offset = offset;
        this.length = length;
    }

    public static Bytes of(byte[] array) {
        return new Bytes(array, 0, array.length);
    }

    /** The first zeros of a run of {@code length}: all of them, if it is short. */
    public static Bytes zerosUpTo(long length) {
        return new Bytes(ZEROS, 0, (int) Math.min(length, ZEROS.length));
    }

    public byte[] array() {
        return array;
    }

    public int offset() {
        return offset;
    }

    public int length() {
        return length;
    }

    public int end() {
        return offset + length;
    }

    public Bytes slice(int from, int count) {
        Objects.checkFromIndexSize(from, count, length);
        return new Bytes(array, offset + from, count);
    }

    public byte[] toArray() {
        return Arrays.copyOfRange(array, offset, end());
    }

    public Bytes copy() {
        return of(toArray());
    }

    public ByteBuffer buffer() {
        return ByteBuffer.wrap(array, offset, length);
    }

    public int crc32c() {
        CRC32C crc = new CRC32C();
        crc.update(array, offset, length);
        return (int) crc.getValue();
    }

    /** Whether the last four bytes are the CRC32C of the others. */
    public boolean endsInOwnChecksum() {
        int body = length - Integer.BYTES;
        return body >= 0
                && slice(0, body).crc32c()
                        == slice(body, Integer.BYTES).buffer().getInt();
    }

    public boolean isAllZero() {
        for (int at = offset; at < end(); at += ZEROS.length) {
            int count = Math.min(ZEROS.length, end() - at);
            if (!Arrays.equals(array, at, at + count, ZEROS, 0, count)) {
                return false;
            }
        }
        return true;
    }
}
