package io.onefold.it.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32C;

/** Reads the pages' basic types from some bytes and the references that go with them. Ids and addresses are in hex. */
final class Input {
    private final ByteBuffer buffer;
    private final List<String> references;
    private int taken;

    Input(byte[] bytes) {
        this(bytes, List.of());
    }

    Input(byte[] bytes, List<String> references) {
        this.buffer = ByteBuffer.wrap(bytes);
        this.references = references;
    }

    static void check(boolean holds, String what) {
        if (!holds) {
            throw new IllegalStateException("Not as documented: " + what);
        }
    }

    static int crc(byte[]... parts) {
        CRC32C crc = new CRC32C();
        crc.update(join(parts));
        return (int) crc.getValue();
    }

    static byte[] join(byte[]... parts) {
        int length = 0;
        for (byte[] part : parts) {
            length += part.length;
        }
        ByteBuffer all = ByteBuffer.allocate(length);
        for (byte[] part : parts) {
            all.put(part);
        }
        return all.array();
    }

    static byte[] bigEndian(long value, int width) {
        return new Input(ByteBuffer.allocate(8).putLong(value).array())
                .at(8 - width)
                .take(width);
    }

    static byte[] unhex(String hex) {
        return HexFormat.of().parseHex(hex);
    }

    Input at(int position) {
        buffer.position(position);
        return this;
    }

    int position() {
        return buffer.position();
    }

    int left() {
        return buffer.remaining();
    }

    int u8() {
        return buffer.get() & 0xFF;
    }

    int u16() {
        return buffer.getShort() & 0xFFFF;
    }

    int u32() {
        return buffer.getInt();
    }

    long u64() {
        return buffer.getLong();
    }

    long num() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            int next = u8();
            value |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                return value;
            }
        }
    }

    int count() {
        return Math.toIntExact(num());
    }

    byte[] take(int length) {
        byte[] bytes = new byte[length];
        buffer.get(bytes);
        return bytes;
    }

    byte[] bytes() {
        return take(count());
    }

    String text() {
        return new String(bytes(), UTF_8);
    }

    String hex(int length) {
        return HexFormat.of().formatHex(take(length));
    }

    /** Reads a crc, and says whether it is that of the bytes from {@code start} up to it. */
    boolean crcHolds(int start) {
        int end = position();
        return crc(at(start).take(end - start)) == u32();
    }

    String reference() {
        return references.get(taken++);
    }

    List<String> refs() {
        List<String> refs = new ArrayList<>();
        for (int n = count(); n > 0; n--) {
            refs.add(reference());
        }
        return refs;
    }

    /** Reads the header of a block or a value of the object store. */
    Input header(char letter) {
        check(u8() == letter && num() == 1, "the header " + letter + " of version 1");
        return this;
    }

    /** Whatever is left over would be something that the pages keep quiet about. */
    void end() {
        check(left() == 0 && taken == references.size(), "the end of a structure");
    }
}
