package io.onefold.core.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import java.nio.ByteBuffer;

/** Reads what a {@link ByteSink} wrote, and reports anything malformed as damage. */
public final class ByteSource {
    private final ByteBuffer buffer;

    public ByteSource(ByteBuffer buffer) {
        this.buffer = buffer;
    }

    public ByteSource(Bytes bytes) {
        this(bytes.buffer());
    }

    /** Reads bytes that end in their own CRC32C, as {@link ByteSink#checksum} leaves them. */
    public static ByteSource checked(Bytes bytes, String subject) throws CorruptDataException {
        if (!bytes.endsInOwnChecksum()) {
            throw new CorruptDataException(subject + " is damaged: its checksum does not match");
        }
        return new ByteSource(bytes.slice(0, bytes.length() - Integer.BYTES));
    }

    public int u8() throws CorruptDataException {
        return require(1).get() & 0xFF;
    }

    public int i32() throws CorruptDataException {
        return require(Integer.BYTES).getInt();
    }

    public long fixed(int widthBytes) throws CorruptDataException {
        long value = 0;
        for (int i = 0; i < widthBytes; i++) {
            value = (value << 8) | u8();
        }
        return value;
    }

    public long varint() throws CorruptDataException {
        long value = 0;
        int at = buffer.position();
        for (int shift = 0; shift < Long.SIZE - 1; shift += 7) {
            if (at == buffer.limit()) {
                throw endsTooEarly();
            }
            byte next = buffer.get(at++);
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                buffer.position(at);
                return value;
            }
        }
        throw new CorruptDataException("a stored number is too long");
    }

    public int varint(int max) throws CorruptDataException {
        long value = varint();
        if (value > max) {
            throw new CorruptDataException("a stored number is " + value + " where at most " + max + " can be");
        }
        return (int) value;
    }

    /** The number of items that follow, each of which takes a byte or more. */
    public int count() throws CorruptDataException {
        return varint(buffer.remaining());
    }

    public Id id() throws CorruptDataException {
        return new Id(fixed(Long.BYTES), fixed(Long.BYTES));
    }

    public Address address() throws CorruptDataException {
        return Address.readFrom(require(Address.BYTES));
    }

    public String text() throws CorruptDataException {
        return new String(bytes(count()).toArray(), UTF_8);
    }

    /** The next bytes: a view, if the source is an array. */
    public Bytes bytes(int count) throws CorruptDataException {
        int position = require(count).position();
        buffer.position(position + count);
        if (buffer.hasArray()) {
            return new Bytes(buffer.array(), buffer.arrayOffset() + position, count);
        }
        byte[] copy = new byte[count];
        buffer.get(position, copy);
        return Bytes.of(copy);
    }

    public int remaining() {
        return buffer.remaining();
    }

    private ByteBuffer require(int count) throws CorruptDataException {
        if (buffer.remaining() < count) {
            throw endsTooEarly();
        }
        return buffer;
    }

    private static CorruptDataException endsTooEarly() {
        return new CorruptDataException("a stored record ends too early");
    }
}
