package io.onefold.core;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The name of a block: a SHA-256 fingerprint of its kind, references and bytes. */
public final class Address {
    /** The size of an address in bytes. */
    public static final int BYTES = 32;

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
        return ByteBuffer.allocate(BYTES)
                .putLong(first)
                .putLong(second)
                .putLong(third)
                .putLong(fourth)
                .array();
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
