package io.onefold.objects.internal.sorted;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Address;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A key with its value and the blocks that the value keeps alive, or a key's deletion. Its arrays are never changed. */
public final class Entry {
    /** The most that an entry may {@linkplain #weightBytes weigh}, so that a full node fits in a block. */
    public static final int MAX_WEIGHT_BYTES = 60 << 10;

    private static final int HEAP_OVERHEAD_BYTES = 96;
    private static final int HEAP_BYTES_PER_REFERENCE = 72;

    private final byte[] key;
    private final byte @Nullable [] value;
    private final List<Address> references;

    private Entry(byte[] key, byte @Nullable [] value, List<Address> references) {
        this.key = key;
        this.value = value;
        this.references = references;
    }

    public static Entry of(byte[] key, byte[] value, List<Address> references) {
        return new Entry(key, value, references);
    }

    public static Entry of(byte[] key, Encoder value) {
        return new Entry(key, value.toBytes(), value.toReferences());
    }

    public static Entry deletion(byte[] key) {
        return new Entry(key, null, List.of());
    }

    public byte[] key() {
        return key;
    }

    public boolean isDeletion() {
        return value == null;
    }

    public byte[] value() {
        return requireNonNull(value, "a deletion has no value");
    }

    public List<Address> references() {
        return references;
    }

    public Decoder decoder() {
        return new Decoder(value(), references);
    }

    /** About what this takes on the heap, which is more than it takes in a block. */
    public int weightBytes() {
        return HEAP_OVERHEAD_BYTES
                + key.length
                + (value == null ? 0 : value.length)
                + references.size() * HEAP_BYTES_PER_REFERENCE;
    }
}
