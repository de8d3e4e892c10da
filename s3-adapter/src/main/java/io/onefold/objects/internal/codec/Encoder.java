package io.onefold.objects.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.Address;
import io.onefold.core.Block;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Collects bytes, and beside them the references that they describe. {@link Decoder} reads both back. */
public final class Encoder {
    private static final int MAX_NUMBER_BYTES = 10;

    private final List<Address> references = new ArrayList<>();
    private byte[] bytes = new byte[64];
    private int size;

    /** Starts a value of the given format. */
    public static Encoder of(Format format) {
        return new Encoder().number(format.letter()).number(Format.VERSION);
    }

    /** Seven bits a byte, lowest first. */
    public Encoder number(long value) {
        reserve(MAX_NUMBER_BYTES);
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
        return this;
    }

    /** Bytes whose number the reader knows. */
    public Encoder raw(byte[] source) {
        return raw(source, 0);
    }

    /** The bytes from {@code offset} on. */
    public Encoder raw(byte[] source, int offset) {
        int length = source.length - offset;
        reserve(length);
        System.arraycopy(source, offset, bytes, size, length);
        size += length;
        return this;
    }

    /** Bytes after their number. */
    public Encoder bytes(byte[] source) {
        return number(source.length).raw(source);
    }

    public Encoder text(String text) {
        return bytes(text.getBytes(UTF_8));
    }

    /** How many pairs there are, and then each name and value. */
    public Encoder pairs(Map<String, String> pairs) {
        number(pairs.size());
        pairs.forEach((name, value) -> text(name).text(value));
        return this;
    }

    /** Writes how many there are, and puts them at the end of the references. */
    public Encoder references(List<Address> addresses) {
        references.addAll(addresses);
        return number(addresses.size());
    }

    public List<Address> toReferences() {
        return List.copyOf(references);
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    public Block toBlock() {
        return new Block(references, ByteBuffer.wrap(bytes, 0, size));
    }

    private void reserve(int length) {
        if (length > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(size + length, 2 * bytes.length));
        }
    }
}
