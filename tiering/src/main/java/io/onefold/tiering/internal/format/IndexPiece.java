package io.onefold.tiering.internal.format;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.tiering.internal.cost.Need;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * One object of the index, or of a batch's additions to it. Most entries pass through a batch untouched, so each can be skipped or
 * copied without decoding it.
 */
public final class IndexPiece {
    private static final int USUAL_BODY_BYTES = 32;

    private final ByteSink addresses;
    private final ByteSink bodies;
    private final byte[] scratch = new byte[256];
    private long size;

    /** An entry as it is stored. */
    public record Entry(Address address, Bytes body) {
        public static final Coding<Entry> CODING = new Coding<>(
                (entry, sink) ->
                        sink.address(entry.address).varint(entry.body.length()).bytes(entry.body),
                source -> new Entry(source.address(), source.bytes(source.count())));

        public static Entry of(Indexed entry) {
            return new Entry(
                    entry.address(),
                    entry.writeBody(new ByteSink(new byte[USUAL_BODY_BYTES])).view());
        }

        public Indexed decode() throws CorruptDataException {
            return Indexed.readBody(address, new ByteSource(body));
        }
    }

    public IndexPiece(int expectedEntries) {
        addresses = new ByteSink(new byte[expectedEntries * Address.BYTES]);
        bodies = new ByteSink(new byte[expectedEntries * USUAL_BODY_BYTES]);
    }

    /** In the order of their slots, where neighbours are most alike. */
    public static IndexPiece of(Collection<Indexed> entries) {
        List<Indexed> sorted = new ArrayList<>(entries);
        sorted.sort((one, other) -> one.firstSlot().compareTo(other.firstSlot()));
        IndexPiece piece = new IndexPiece(sorted.size());
        sorted.forEach(piece::add);
        return piece;
    }

    public void add(Indexed entry) {
        add(new Entry(entry.address(), entry.writeBody(new ByteSink(scratch)).view()));
    }

    public void add(Entry entry) {
        addresses.address(entry.address);
        addBody(entry.body);
    }

    void add(Bytes address, Bytes body) {
        addresses.bytes(address);
        addBody(body);
    }

    private void addBody(Bytes body) {
        bodies.varint(body.length()).bytes(body);
        size++;
    }

    /** Adds {@linkplain Indexed#plus the sum}. Most additions bring no copy, and then only the need is decoded. */
    public void addSum(Entry known, Entry addition, int today) throws CorruptDataException {
        Indexed more = addition.decode();
        if (more.copies().isEmpty()) {
            ByteSource body = new ByteSource(known.body);
            ByteSink sum = new ByteSink(scratch);
            Need.readFrom(body).plus(more.need(), today).writeTo(sum);
            add(new Entry(known.address, sum.bytes(body.bytes(body.remaining())).view()));
        } else {
            add(known.decode().plus(more, today));
        }
    }

    public long size() {
        return size;
    }

    public void write(Vault vault, String name) throws IOException {
        vault.putQuickly(name, addresses.view(), bodies);
    }
}
