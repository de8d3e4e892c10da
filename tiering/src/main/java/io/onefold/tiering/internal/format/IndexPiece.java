package io.onefold.tiering.internal.format;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.tiering.internal.cloud.Sink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * One object of the index, or of a batch's additions to it. Most entries pass through a batch untouched, so each can be skipped or
 * copied without decoding it. The random addresses lie apart from the rest: zstd is much faster on each than on their mixture.
 */
public final class IndexPiece {
    private final ByteSink addresses = new ByteSink();
    private final ByteSink bodies = new ByteSink();
    private final byte[] scratch = new byte[256];
    private long size;

    /** An entry as it is stored. */
    public record Entry(Address address, Bytes body) {
        public Indexed decode() throws CorruptDataException {
            return Indexed.readBody(address, new ByteSource(body));
        }
    }

    /** In the order of their slots, where neighbours are most alike. */
    public static IndexPiece of(Collection<Indexed> entries) {
        List<Indexed> sorted = new ArrayList<>(entries);
        sorted.sort((one, other) -> one.firstSlot().compareTo(other.firstSlot()));
        IndexPiece piece = new IndexPiece();
        sorted.forEach(piece::add);
        return piece;
    }

    /** Gives an object's entries in its own order, as far as they belong to that one of 2^{@code bits} buckets. */
    public static void forEach(Vault vault, String name, int bits, int bucket, Sink<Entry> entries) throws IOException {
        ByteSource source = vault.get(name);
        ByteBuffer addresses = source.bytes(Address.BYTES * source.varint(source.remaining() / Address.BYTES))
                .buffer();
        while (addresses.hasRemaining()) {
            boolean belongs = Index.bucketOf(addresses.getInt(addresses.position()), bits) == bucket;
            Entry entry = new Entry(Address.readFrom(addresses), source.bytes(source.count()));
            if (belongs) {
                entries.accept(entry);
            }
        }
    }

    public void add(Indexed entry) {
        add(new Entry(entry.address(), entry.writeBody(new ByteSink(scratch)).view()));
    }

    public void add(Entry entry) {
        addresses.address(entry.address);
        bodies.varint(entry.body.length()).bytes(entry.body);
        size++;
    }

    public long size() {
        return size;
    }

    public void write(Vault vault, String name) throws IOException {
        byte[] room = new byte[Long.BYTES + addresses.size() + bodies.size()];
        vault.put(name, new ByteSink(room).varint(size).bytes(addresses.view()).bytes(bodies.view()));
    }
}
