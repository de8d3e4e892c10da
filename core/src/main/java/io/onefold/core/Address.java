package io.onefold.core;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The name of a block: a SHA-256 fingerprint of its kind, references and bytes. */
public final class Address {
    /** The size of an address in bytes. */
    public static final int BYTES = 32;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final long first;
    private final long second;
    private final long third;
    private final long fourth;

    private Address(ByteBuffer source) {
        first = source.getLong();
        second = source.getLong();
        third = source.getLong();
        fourth = source.getLong();
    }

    /** Takes the next 32 bytes of a big-endian buffer. */
    public static Address readFrom(ByteBuffer source) {
        return new Address(source);
    }

    /** The address as 32 bytes. */
    public byte[] toBytes() {
        byte[] bytes = new byte[BYTES];
        copyTo(bytes, 0);
        return bytes;
    }

    /** Puts its 32 bytes at that offset. */
    public void copyTo(byte[] target, int offset) {
        LONGS.set(target, offset, first);
        LONGS.set(target, offset + Long.BYTES, second);
        LONGS.set(target, offset + 2 * Long.BYTES, third);
        LONGS.set(target, offset + 3 * Long.BYTES, fourth);
    }

    /** Its first eight bytes, as a big-endian number. */
    public long prefix() {
        return first;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Address that
                && first == that.first
                && second == that.second
                && third == that.third
                && fourth == that.fourth;
    }

    @Override
    public int hashCode() {
        return (int) first;
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(toBytes());
    }
}
