package io.onefold.core.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.Address;
import java.util.Arrays;

/** Builds an encoding in memory. Fixed-width numbers are big-endian, and varints are unsigned LEB128. */
public final class ByteSink {
    /** Below this, copying costs more than unused room does. */
    private static final int DOUBLING_BYTES = 64 << 10;

    private byte[] array;
    private int size;

    public ByteSink() {
        this(new byte[64]);
    }

    /** Writes into {@code array} for as long as it is large enough. */
    public ByteSink(byte[] array) {
        this.array = array;
    }

    public ByteSink u8(int value) {
        makeRoom(1);
        array[size++] = (byte) value;
        return this;
    }

    public ByteSink i32(int value) {
        return fixed(value, Integer.BYTES);
    }

    public ByteSink fixed(long value, int widthBytes) {
        makeRoom(widthBytes);
        int at = size;
        for (int shift = 8 * (widthBytes - 1); shift >= 0; shift -= 8) {
            array[at++] = (byte) (value >>> shift);
        }
        size = at;
        return this;
    }

    public ByteSink varint(long value) {
        makeRoom(1 + (Long.SIZE - 1 - Long.numberOfLeadingZeros(value | 1)) / 7);
        int at = size;
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            array[at++] = (byte) (rest | 0x80);
        }
        array[at] = (byte) rest;
        size = at + 1;
        return this;
    }

    public ByteSink id(Id id) {
        return fixed(id.high(), Long.BYTES).fixed(id.low(), Long.BYTES);
    }

    public ByteSink address(Address address) {
        makeRoom(Address.BYTES);
        address.copyTo(array, size);
        size += Address.BYTES;
        return this;
    }

    public ByteSink text(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        return varint(utf8.length).bytes(Bytes.of(utf8));
    }

    public ByteSink bytes(Bytes bytes) {
        makeRoom(bytes.length());
        System.arraycopy(bytes.array(), bytes.offset(), array, size, bytes.length());
        size += bytes.length();
        return this;
    }

    /** Appends the CRC32C of all that was written. */
    public ByteSink checksum() {
        return i32(view().crc32c());
    }

    public int size() {
        return size;
    }

    /** What was written so far, without a copy. */
    public Bytes view() {
        return new Bytes(array, 0, size);
    }

    public byte[] toArray() {
        return view().toArray();
    }

    private void makeRoom(int count) {
        if (count > array.length - size) {
            grow(count);
        }
    }

    private void grow(int count) {
        int step = array.length < DOUBLING_BYTES ? array.length : array.length / 2;
        array = Arrays.copyOf(array, Math.max(size + count, array.length + step));
    }
}
