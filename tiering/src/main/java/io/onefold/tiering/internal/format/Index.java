package io.onefold.tiering.internal.format;

import io.onefold.core.Address;
import java.io.IOException;
import java.io.Serializable;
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
        return bucketOf(address.prefix(), bits);
    }

    static int bucketOf(long prefix, int bits) {
        return (int) (prefix >>> Integer.SIZE >>> (Integer.SIZE - bits));
    }

    /** The entries that belong to one of 2^{@code wantedBits} buckets, which are no fewer than this index has. */
    public IndexReader open(Vault vault, int wantedBits, int bucket) throws IOException {
        return job == 0
                ? IndexReader.empty()
                : IndexReader.of(vault, Ids.index(job, bucket >>> (wantedBits - bits)), wantedBits, bucket);
    }

    /** The same, all at once. */
    public Map<Address, Indexed> read(Vault vault, int wantedBits, int bucket) throws IOException {
        Map<Address, Indexed> entries = new HashMap<>();
        open(vault, wantedBits, bucket).forEach(entry -> entries.put(entry.address(), entry.decode()));
        return entries;
    }

    public List<String> names() {
        return IntStream.range(0, job == 0 ? 0 : 1 << bits)
                .mapToObj(bucket -> Ids.index(job, bucket))
                .toList();
    }
}
