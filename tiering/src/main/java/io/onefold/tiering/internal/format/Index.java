package io.onefold.tiering.internal.format;

import io.onefold.core.Address;
import io.onefold.tiering.internal.cloud.Sink;
import java.io.IOException;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The fingerprint index (the paper's FingIdx), as one job wrote it: in 2^bits buckets, by the first bits of the address. */
public record Index(int job, int bits, long entries) implements Serializable {
    public static final Index EMPTY = new Index(0, 0, 0);

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    /** The fewest bits that leave about {@code perBucket} of so many entries, or less, in a bucket. */
    public static int bitsFor(long entries, int perBucket) {
        return Long.SIZE - Long.numberOfLeadingZeros(Math.max(0, entries - 1) / perBucket);
    }

    public static int bucketOf(Address address, int bits) {
        return bucketOf((int) INTS.get(address.toBytes(), 0), bits);
    }

    static int bucketOf(int startOfAddress, int bits) {
        return (int) (Integer.toUnsignedLong(startOfAddress) >>> (Integer.SIZE - bits));
    }

    /** The entries that belong to one of 2^{@code wantedBits} buckets, which are no fewer than this index has. */
    public void forEach(Vault vault, int wantedBits, int bucket, Sink<IndexPiece.Entry> entries) throws IOException {
        if (job != 0) {
            IndexPiece.forEach(vault, Ids.index(job, bucket >>> (wantedBits - bits)), wantedBits, bucket, entries);
        }
    }

    /** The same, all at once. */
    public Map<Address, Indexed> read(Vault vault, int wantedBits, int bucket) throws IOException {
        Map<Address, Indexed> entries = new HashMap<>();
        forEach(vault, wantedBits, bucket, entry -> entries.put(entry.address(), entry.decode()));
        return entries;
    }

    public List<String> names() {
        return IntStream.range(0, job == 0 ? 0 : 1 << bits)
                .mapToObj(bucket -> Ids.index(job, bucket))
                .toList();
    }
}
