package io.onefold.core.internal.checkpoint;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.core.CorruptDataException;
import io.onefold.core.FormatTooNewException;
import io.onefold.core.OnefoldException;
import io.onefold.core.RootChange;
import io.onefold.core.Session;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a rank's store says about its job, under one root: the catalog, and the rank's share of each checkpoint. */
final class RankRecord {
    private static final String ROOT = "checkpoints";
    private static final int VERSION = 1;

    private final Session session;
    private final Map<Id, Address> shares = new TreeMap<>();
    private @Nullable Address address;
    private Catalog catalog = Catalog.NONE;
    private int rank;
    private boolean isDamaged;

    /** A record that cannot be read counts as lost, like a whole store. */
    RankRecord(Session session, int rank) throws IOException {
        this.session = session;
        this.rank = rank;
        address = session.root(ROOT).orElse(null);
        try {
            if (address != null) {
                decode(session.read(List.of(address)).getFirst());
            }
        } catch (CorruptDataException e) {
            isDamaged = true;
        }
    }

    private void decode(Block block) throws OnefoldException {
        ByteSource source = new ByteSource(block.bytes());
        if (source.u8() > VERSION) {
            throw new FormatTooNewException("the checkpoints were written by a newer Onefold: upgrade to open them");
        }
        int recordedRank = source.varint(Integer.MAX_VALUE);
        catalog = Catalog.readFrom(source);
        rank = catalog.version() == 0 ? rank : recordedRank;
        for (Address share : block.references()) {
            shares.put(source.id(), share);
        }
    }

    /** The rank whose store this is. */
    int rank() {
        return rank;
    }

    boolean isDamaged() {
        return isDamaged;
    }

    Catalog catalog() {
        return catalog;
    }

    @Nullable
    Address share(Id checkpoint) {
        return shares.get(checkpoint);
    }

    void addShare(Id checkpoint, Address share) throws IOException {
        shares.put(checkpoint, share);
        commit();
    }

    void setCatalog(Catalog next) throws IOException {
        catalog = next;
        commit();
    }

    /** Call this only once all ranks have this catalog, so that no other can come to count. Returns whether there were any. */
    boolean dropUnlistedShares() throws IOException {
        boolean any = shares.keySet()
                .retainAll(catalog.entries().stream().map(Catalog.Entry::id).collect(Collectors.toSet()));
        if (any) {
            commit();
        }
        return any;
    }

    private void commit() throws IOException {
        ByteSink sink = new ByteSink().u8(VERSION).varint(rank);
        catalog.writeTo(sink);
        shares.keySet().forEach(sink::id);
        Address next = session.write(
                new Block(List.copyOf(shares.values()), sink.view().buffer()));
        if (!session.commit(List.of(new RootChange(ROOT, address, next)))) {
            throw new OnefoldException("another thread is working on this store's checkpoints");
        }
        address = next;
    }
}
