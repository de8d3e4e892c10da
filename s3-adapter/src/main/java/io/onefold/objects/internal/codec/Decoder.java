package io.onefold.objects.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.core.CorruptDataException;
import io.onefold.core.FormatTooNewException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads what an {@link Encoder} wrote. */
public final class Decoder {
    private final ByteBuffer bytes;
    private final List<Address> references;
    private int referencesRead;

    public Decoder(byte[] bytes, List<Address> references) {
        this(ByteBuffer.wrap(bytes), references);
    }

    public Decoder(Block block) {
        this(block.bytes(), block.references());
    }

    private Decoder(ByteBuffer bytes, List<Address> references) {
        this.bytes = bytes;
        this.references = references;
    }

    public static CorruptDataException malformed(String what) {
        return new CorruptDataException("the object store's metadata is malformed: " + what);
    }

    public static FormatTooNewException tooNew(String what) {
        return new FormatTooNewException("a newer release wrote this object store (" + what + "); upgrade Onefold");
    }

    /** Reads the start of a value, which must have this format. */
    public Decoder expect(Format format) throws IOException {
        if (number() != format.letter()) {
            throw malformed("expected the format " + format);
        }
        long version = number();
        if (version != Format.VERSION) {
            String what = "version " + version + " of " + format;
            throw version > Format.VERSION ? tooNew(what) : malformed(what);
        }
        return this;
    }

    public boolean hasMore() {
        return bytes.hasRemaining();
    }

    public long number() throws CorruptDataException {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE && bytes.hasRemaining(); shift += 7) {
            byte next = bytes.get();
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw malformed("a number does not end");
    }

    /** A number from 0 to {@code max}. */
    public int numberUpTo(int max) throws CorruptDataException {
        long value = number();
        if (value < 0 || value > max) {
            throw malformed(value + " where the most is " + max);
        }
        return (int) value;
    }

    /** The number of things that follow, each of at least a byte. */
    public int count() throws CorruptDataException {
        return numberUpTo(bytes.remaining());
    }

    public byte[] raw(int length) throws CorruptDataException {
        byte[] result = new byte[length];
        fill(result, 0);
        return result;
    }

    /** Fills {@code target} from {@code offset} to its end. */
    public void fill(byte[] target, int offset) throws CorruptDataException {
        if (target.length - offset > bytes.remaining()) {
            throw malformed("a value is cut short");
        }
        bytes.get(target, offset, target.length - offset);
    }

    public byte[] bytes() throws CorruptDataException {
        return raw(count());
    }

    public String text() throws CorruptDataException {
        return new String(bytes(), UTF_8);
    }

    public Map<String, String> pairs() throws CorruptDataException {
        Map<String, String> pairs = new HashMap<>();
        for (int left = count(); left > 0; left--) {
            pairs.put(text(), text());
        }
        return pairs;
    }

    public List<Address> references() throws CorruptDataException {
        int count = numberUpTo(references.size() - referencesRead);
        int first = referencesRead;
        referencesRead += count;
        return switch (count) {
            case 0 -> List.of();
            case 1 -> List.of(references.get(first));
            default -> List.copyOf(references.subList(first, referencesRead));
        };
    }
}
