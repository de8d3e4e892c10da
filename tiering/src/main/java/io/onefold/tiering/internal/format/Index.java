package io.onefold.tiering.internal.format;

import io.onefold.core.Address;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The fingerprint index (the paper's FingIdx), as one job wrote it: in 2^bits buckets, by the first bits of the address. */
public record Index(int job, int bits, long entries) implements Serializable {
    public static final Index EMPTY = new Index(0, 0, 0);

    /** The fewest bits that leave about {@code perBucket} of so many entries, or less, in a bucket. */
    public static int bitsFor(long entries, int perBucket) {
        return Long.SIZE - Long.numberOfLeadingZeros(Math.max(0, entries - 1) / perBucket);
    }

    public static int bucketOf(Address address, int bits) {
        return (int) (Integer.toUnsignedLong(ByteBuffer.wrap(address.toBytes()).getInt()) >>> (Integer.SIZE - bits));
    }

    /** The entries that belong to one of 2^{@code wantedBits} buckets, which are no fewer than this index has. */
    public Map<Address, Indexed> read(Vault vault, int wantedBits, int bucket) throws IOException {
        return job == 0
                ? new HashMap<>()
                : read(vault, Ids.index(job, bucket >>> (wantedBits - bits)), wantedBits, bucket);
    }

    /** The same, from an object that {@link #write} wrote. */
    public static Map<Address, Indexed> read(Vault vault, String name, int bits, int bucket) throws IOException {
        ByteSource source = vault.get(name);
        int count = source.count();
        Map<Address, Indexed> entries = HashMap.newHashMap(count);
        Slot previous = Slot.NONE;
        for (int i = 0; i < count; i++) {
            Indexed entry = Indexed.readAfter(previous, source);
            previous = entry.firstSlot();
            if (bucketOf(entry.address(), bits) == bucket) {
                entries.put(entry.address(), entry);
            }
        }
        return entries;
    }

    /** In the order of their slots, where neighbours are most alike. */
    public static void write(Vault vault, String name, Collection<Indexed> entries) throws IOException {
        List<Indexed> sorted = new ArrayList<>(entries);
        sorted.sort(Comparator.comparing(Indexed::firstSlot));
        ByteSink sink = new ByteSink().varint(sorted.size());
        Slot previous = Slot.NONE;
        for (Indexed entry : sorted) {
            entry.writeAfter(previous, sink);
            previous = entry.firstSlot();
        }
        vault.put(name, sink);
    }

    public List<String> names() {
        return IntStream.range(0, job == 0 ? 0 : 1 << bits)
                .mapToObj(bucket -> Ids.index(job, bucket))
                .toList();
    }
}
