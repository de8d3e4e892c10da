package io.onefold.core.internal.collect;

import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.index.IndexLease;
import io.onefold.core.internal.index.PackRecord;
import io.onefold.core.internal.index.RootTable;
import io.onefold.core.internal.local.LocalPackWriter;
import io.onefold.core.internal.local.LocalStorage;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.model.RootRecord;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.pack.PackContents;
import io.onefold.core.internal.pack.PackStyle;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Copies what the index still finds in some packs into new ones, in the same order, and deletes the old ones once the new
 * are durable and as well protected.
 */
public final class Compactor implements Closeable {
    private static final int MAX_RETIRING = 512;

    /** Deleting packs flushes the index, and each small flush makes it merge far more than it wrote. */
    private static final long MAX_RETIRING_BYTES = 128 << 20;

    private static final int MAX_CARRIED_ROOTS = 20_000;

    private final LocalStorage storage;
    private final BlockStore blocks;
    private final IndexLease lease;
    private final int failuresAtStart;
    private final Map<PackStyle, LocalPackWriter> writers = new EnumMap<>(PackStyle.class);
    private final Set<RootRecord> carriedRoots = new LinkedHashSet<>();
    private final List<PackRecord> retiring = new ArrayList<>();
    private final List<RootTable.Value> spentTombstones = new ArrayList<>();
    private boolean hasCopied;
    private long retiringBytes;
    private long freedBytes;

    public Compactor(LocalStorage storage, BlockStore blocks, IndexLease lease) {
        this.storage = storage;
        this.blocks = blocks;
        this.lease = lease;
        failuresAtStart = storage.failures();
    }

    long freedBytes() {
        return freedBytes;
    }

    /** Rewrites a pack with all that is indexed in it. Returns false if some damaged block has to stay behind. */
    public boolean rewrite(PackRecord pack) throws IOException {
        PackContents contents = storage.files().read(pack.id());
        BitSet indexed = storage.index().indexedIn(pack.id(), contents.blocks());
        return rewrite(
                pack,
                contents,
                indexed,
                RootSieve.of(contents.roots(), storage.index().roots(), 0));
    }

    boolean rewrite(PackRecord pack, PackContents contents, BitSet survivors, RootSieve roots) throws IOException {
        // On a nearly full disk each pack is freed before the next is copied.
        if (hasCopied
                && (retiringBytes + pack.diskBytes())
                                / storage.folders().erasure().fragments()
                        > storage.folders().freeBytes() / 2) {
            flush();
        }
        PackScan scan = new PackScan(pack.id(), contents, blocks);
        boolean suspect = storage.index().packs().isDamaged(pack.id());
        boolean emptied = true;
        for (int ordinal = survivors.nextSetBit(0); ordinal >= 0; ordinal = survivors.nextSetBit(ordinal + 1)) {
            StoredBlock block;
            try {
                if (suspect) {
                    scan.verified(ordinal);
                }
                block = scan.stored(ordinal);
            } catch (CorruptDataException e) {
                storage.index().markDamaged(pack.id(), String.valueOf(e.getMessage()));
                emptied = false;
                continue;
            }
            writerOf(contents.style()).copy(block, new Place(pack.id(), ordinal));
            finishIfFull(contents.style());
        }
        if (emptied) {
            carriedRoots.addAll(roots.kept());
            spentTombstones.addAll(roots.spent());
            retire(pack);
        }
        return emptied;
    }

    void add(PackStyle style, StoredBlock block) throws IOException {
        writerOf(style).add(block);
        finishIfFull(style);
    }

    private void finishIfFull(PackStyle style) throws IOException {
        if (!writerOf(style).isFull()) {
            return;
        }
        if (retiringBytes >= MAX_RETIRING_BYTES) {
            flush();
        } else {
            finish(style, List.of());
        }
    }

    private void finish(PackStyle style, List<RootRecord> roots) throws IOException {
        freedBytes -= writerOf(style).finish(roots);
        writers.remove(style);
    }

    private LocalPackWriter writerOf(PackStyle style) throws IOException {
        LocalPackWriter writer = writers.get(style);
        if (writer == null) {
            requireAllFolders();
            writer = storage.createInReserve(style);
            writers.put(style, writer);
            hasCopied = true;
        }
        return writer;
    }

    private void retire(PackRecord pack) throws IOException {
        retiring.add(pack);
        retiringBytes += pack.diskBytes();
        if (retiring.size() >= MAX_RETIRING || carriedRoots.size() + spentTombstones.size() >= MAX_CARRIED_ROOTS) {
            flush();
        }
    }

    /** Forgets packs whose tables cannot be read, and of whose blocks none is needed. */
    public void forget(List<PackRecord> lost) throws IOException {
        if (lost.stream().anyMatch(PackRecord::hasRoots)) {
            // Which roots only they recorded is not known, so all are recorded again.
            storage.index().roots().forEach(page -> {
                page.forEach(
                        root -> carriedRoots.add(new RootRecord(root.sequence(), Map.of(root.name(), root.target()))));
                if (carriedRoots.size() >= MAX_CARRIED_ROOTS) {
                    flush();
                }
            });
            flush();
            for (PackRecord pack : lost.stream().filter(PackRecord::hasRoots).toList()) {
                storage.removals().forget(pack.id());
            }
        }
        lease.removeEntriesIn(lost.stream().map(PackRecord::id).collect(Collectors.toSet()));
        for (PackRecord pack : lost) {
            retire(pack);
        }
    }

    /** Finishes the new packs, and deletes those that they replace. */
    public void flush() throws IOException {
        if (!carriedRoots.isEmpty()) {
            writerOf(PackStyle.METADATA);
        }
        for (PackStyle style : List.copyOf(writers.keySet())) {
            finish(style, style == PackStyle.METADATA ? List.copyOf(carriedRoots) : List.of());
        }
        carriedRoots.clear();
        requireNoNewFailure();
        if (!retiring.isEmpty()) {
            try {
                lease.removePacks(
                        retiring,
                        spentTombstones,
                        () -> storage.files()
                                .remove(retiring.stream().map(PackRecord::id).toList()));
            } catch (IOException | RuntimeException e) {
                storage.shelf().noteStrays(retiring.stream().map(PackRecord::id).toList());
                throw e;
            }
        }
        freedBytes += retiringBytes;
        retiring.clear();
        spentTombstones.clear();
        retiringBytes = 0;
        hasCopied = false;
    }

    private void requireAllFolders() throws OnefoldException {
        requireNoNewFailure();
        if (storage.folders().lost() > 0) {
            throw new OnefoldException("packs are not rewritten while a folder is lost: run a repair");
        }
    }

    private void requireNoNewFailure() throws OnefoldException {
        if (storage.failures() != failuresAtStart) {
            throw new OnefoldException("a folder failed meanwhile, so the old packs stay: run a repair");
        }
    }

    /** Drops what was not flushed. The old packs still have it. */
    @Override
    public void close() {
        writers.values().forEach(LocalPackWriter::discard);
    }
}
