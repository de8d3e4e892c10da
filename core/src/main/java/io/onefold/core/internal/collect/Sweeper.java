package io.onefold.core.internal.collect;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.index.IndexLease;
import io.onefold.core.internal.index.PackRecord;
import io.onefold.core.internal.local.LocalStorage;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.pack.PackContents;
import io.onefold.core.internal.pack.PackEncoder;
import io.onefold.core.internal.storage.IndexEntry;
import io.onefold.core.internal.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Decides, pack by pack and oldest first, what a finished mark lets go. */
final class Sweeper {
    /** Rewriting a pack to gain less than a tenth of it costs more than it is worth. */
    private static final int SPARSE_DIVISOR = 10;

    /** A pack under a sixteenth of the full size is merged with its like. */
    private static final int SMALL_DIVISOR = 16;

    private static final int TABLE_BYTES_PER_ENTRY = 60;

    /** How many entries go while writers wait at the gate. */
    private static final int REMOVALS_AT_ONCE = 512;

    private final LocalStorage storage;
    private final IndexLease lease;
    private final MarkSet marks;
    private final PinGate gate;
    private final Compactor compactor;
    private final Pace pace;
    private final long smallBytes;
    private final long cleanSequence;
    private final Map<Id, PackRecord> unreadable = new LinkedHashMap<>();
    private long removedBlocks;
    private long damagedPacks;

    Sweeper(
            LocalStorage storage,
            IndexLease lease,
            MarkSet marks,
            PinGate gate,
            Compactor compactor,
            Pace pace,
            long packBytes)
            throws IOException {
        this.storage = storage;
        this.lease = lease;
        this.marks = marks;
        this.gate = gate;
        this.compactor = compactor;
        this.pace = pace;
        Erasure erasure = storage.folders().erasure();
        smallBytes = packBytes / SMALL_DIVISOR * erasure.fragments() / erasure.data();
        cleanSequence = lease.cleanSequence();
    }

    long removedBlocks() {
        return removedBlocks;
    }

    /** How many packs stay because damage keeps blocks that are needed from being moved. */
    long damagedPacks() {
        return damagedPacks;
    }

    /** What is done with a pack whose table can be read. */
    interface Step {
        void on(PackRecord pack, PackContents contents) throws IOException;
    }

    private interface Filter {
        boolean wants(PackRecord pack) throws IOException;
    }

    private void forEachPack(String stage, Filter filter, Step step) throws IOException {
        pace.begin(stage, storage.index().totals().packBytes(), "bytes");
        storage.index().packs().forEach(lease.lastSerial(), pack -> {
            gate.catchUp();
            if (filter.wants(pack)) {
                PackContents contents;
                try {
                    contents = storage.files().read(pack.id());
                } catch (CorruptDataException e) {
                    storage.index().markDamaged(pack.id(), String.valueOf(e.getMessage()));
                    unreadable.put(pack.id(), pack);
                    return;
                }
                step.on(pack, contents);
            }
            pace.advance(pack.diskBytes());
            pace.rest();
        });
        compactor.flush();
    }

    /**
     * Deletes the packs that need no copying, which makes room for the rest.
     *
     * @param exposed whether some packs have too little redundancy, so that a second copy of a block may be the better one
     */
    void removeDeadPacks(boolean exposed) throws IOException {
        forEachPack("deleting dead packs", pack -> marks.kept(pack.id()).isEmpty(), (pack, contents) -> {
            RootSieve roots = RootSieve.of(contents.roots(), storage.index().roots(), exposed ? 0 : cleanSequence);
            if (roots.kept().isEmpty() && !(exposed && hasCopiesElsewhere(pack, contents))) {
                BitSet survivors = condemn(pack, contents);
                if (survivors.isEmpty()) {
                    compactor.rewrite(pack, contents, survivors, roots);
                }
            }
        });
    }

    private boolean hasCopiesElsewhere(PackRecord pack, PackContents contents) throws IOException {
        for (IndexEntry entry : storage.index()
                .find(contents.blocks().stream().map(BlockInfo::address).toList())) {
            if (entry != null && !entry.place().pack().equals(pack.id())) {
                return true;
            }
        }
        return false;
    }

    void unchain(Unchainer unchainer) throws IOException {
        forEachPack("freeing the bases of deltas", PackRecord::hasDeltas, unchainer::visit);
        unchainer.settle();
    }

    void compactSparsePacks() throws IOException {
        forEachPack(
                "rewriting sparse packs",
                pack -> isOdd(pack) || pack.hasRoots() || marks.kept(pack.id()).cardinality() < pack.blocks(),
                (pack, contents) -> {
                    RootSieve roots =
                            RootSieve.of(contents.roots(), storage.index().roots(), cleanSequence);
                    if ((isOdd(pack) || roots.outlivesTombstone() || isSparse(pack, contents, roots))
                            && !compactor.rewrite(pack, contents, condemn(pack, contents), roots)) {
                        damagedPacks++;
                    }
                });
    }

    private boolean isOdd(PackRecord pack) {
        return (pack.diskBytes() < smallBytes && pack.blocks() < PackEncoder.FULL_BLOCKS / SMALL_DIVISOR)
                || storage.index().packs().isDamaged(pack.id());
    }

    private boolean isSparse(PackRecord pack, PackContents contents, RootSieve roots) throws IOException {
        BitSet kept = marks.kept(pack.id());
        long deadBytes =
                (long) TABLE_BYTES_PER_ENTRY * (roots.stale() + roots.spent().size());
        long allBytes = deadBytes + (long) TABLE_BYTES_PER_ENTRY * roots.kept().size();
        for (int ordinal = 0; ordinal < contents.blockCount(); ordinal++) {
            Location block = contents.locate(ordinal);
            long bytes = TABLE_BYTES_PER_ENTRY
                    + (long) block.info().storedLength()
                            * block.frame().storedLength()
                            / Math.max(1, block.frame().length());
            allBytes += bytes;
            deadBytes += kept.get(ordinal) ? 0 : bytes;
        }
        return deadBytes * SPARSE_DIVISOR >= allBytes;
    }

    /** Takes a pack's unmarked blocks out of the index, after which no writer can come to need them. Returns the rest. */
    private BitSet condemn(PackRecord pack, PackContents contents) throws IOException {
        List<BlockInfo> blocks = contents.blocks();
        for (int first = 0; first < blocks.size(); first += REMOVALS_AT_ONCE) {
            int from = first;
            gate.whileClosed(() -> {
                BitSet kept = marks.kept(pack.id());
                SortedMap<Integer, BlockInfo> dead = new TreeMap<>();
                IntStream.range(from, Math.min(blocks.size(), from + REMOVALS_AT_ONCE))
                        .filter(ordinal -> !kept.get(ordinal))
                        .forEach(ordinal -> dead.put(ordinal, blocks.get(ordinal)));
                removedBlocks += lease.removeBlocks(pack.id(), dead);
            });
        }
        // A damaged block may have been healed since it was marked, and then need not hold its pack back.
        return storage.index().packs().isDamaged(pack.id())
                ? storage.index().indexedIn(pack.id(), blocks)
                : marks.kept(pack.id());
    }

    /** Forgets the packs that cannot be read and that nothing needs. They are marked as damaged, so no writer comes to. */
    void forgetLostPacks() throws IOException {
        List<PackRecord> needless = new ArrayList<>();
        gate.whileClosed(() -> {
            for (PackRecord pack : unreadable.values()) {
                if (marks.kept(pack.id()).isEmpty()) {
                    needless.add(pack);
                }
            }
        });
        damagedPacks += unreadable.size() - needless.size();
        compactor.forget(needless);
        compactor.flush();
    }
}
