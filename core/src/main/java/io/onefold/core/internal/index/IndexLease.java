package io.onefold.core.internal.index;

import io.onefold.core.Address;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.storage.IndexEntry;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The right to remove things from the index, and room in it for work that outgrows memory. A rebuild of the index ends
 * the lease, since whatever its holder has worked out may then be wrong.
 */
public final class IndexLease implements Closeable {
    private static final int PAGE = 4096;

    /** Work on files that must match the index. */
    public interface FileWork {
        void run() throws IOException;
    }

    private final LocalIndex index;
    private final IndexGuard guard;
    private final int rebuilds;
    private long lastSerial;

    IndexLease(LocalIndex index, IndexGuard guard) throws IOException {
        this.index = index;
        this.guard = guard;
        clearScratch();
        rebuilds = guard.rebuilds();
        // Under the lock, so that no block of a pack up to this one is still found in its segment.
        index.change((db, batch) -> lastSerial = index.packedTotals().lastSerial());
    }

    /** The serial number of the newest pack when the lease began. */
    public long lastSerial() {
        return lastSerial;
    }

    private void requireValid() throws OnefoldException {
        if (guard.rebuilds() != rebuilds) {
            throw new IndexRebuiltException();
        }
    }

    private void change(LocalIndex.Edit edit) throws IOException {
        index.change((db, batch) -> {
            requireValid();
            edit.on(db, batch);
        });
    }

    public void putScratch(Bytes key, byte[] value) throws IOException {
        guard.run(db -> db.write(new Database.Batch().put(Keys.scratch(key), value)));
    }

    public byte @Nullable [] getScratch(Bytes key) throws IOException {
        byte[] value = guard.<byte @Nullable []>get(db -> db.get(Keys.scratch(key)));
        requireValid();
        return value;
    }

    private void clearScratch() throws IOException {
        guard.run(db -> db.scan(Keys.SCRATCH, Keys.SCRATCH, (key, value) -> {
            db.write(new Database.Batch().delete(key));
            return true;
        }));
    }

    /** Removes the entries of those of a pack's blocks that are the indexed copies, and returns how many were. */
    public long removeBlocks(Id pack, SortedMap<Integer, BlockInfo> blocks) throws IOException {
        AtomicLong removed = new AtomicLong();
        Map<Address, IndexEntry> expected = new HashMap<>();
        blocks.forEach(
                (ordinal, block) -> expected.put(block.address(), IndexEntry.of(new Place(pack, ordinal), block)));
        change((db, batch) -> {
            EntryEdit edit = new EntryEdit(db, batch, index.packedTotals());
            Iterator<@Nullable IndexEntry> entries = index.findBeforeChange(
                            blocks.values().stream().map(BlockInfo::address).toList(), expected)
                    .iterator();
            List<BlockInfo> gone = new ArrayList<>();
            for (Map.Entry<Integer, BlockInfo> block : blocks.entrySet()) {
                IndexEntry entry = entries.next();
                if (entry != null && entry.place().equals(new Place(pack, block.getKey()))) {
                    edit.remove(block.getValue().address(), entry);
                    gone.add(block.getValue());
                }
            }
            removeTraces(db, gone, batch);
            index.commit(db, batch, edit.finish());
            removed.set(gone.size());
        });
        return removed.get();
    }

    private static void removeTraces(Database db, List<BlockInfo> gone, Database.Batch batch) throws IOException {
        List<byte[]> keys = new ArrayList<>();
        for (BlockInfo block : gone) {
            keys.add(Keys.baseUse(block.address()));
            block.sketch().forEach(feature -> keys.add(Keys.feature(feature)));
        }
        List<byte @Nullable []> values = db.getAll(keys);
        int at = 0;
        for (BlockInfo block : gone) {
            if (values.get(at++) != null) {
                batch.delete(keys.get(at - 1));
            }
            for (int left = block.sketch().size(); left > 0; left--) {
                if (Arrays.equals(values.get(at++), block.address().toBytes())) {
                    batch.delete(keys.get(at - 1));
                }
            }
        }
    }

    /** Which of these packs some entry points into. This reads the whole index, and is for packs whose tables are lost. */
    public Set<Id> referredTo(Set<Id> packs) throws IOException {
        Set<Id> found = new HashSet<>();
        forEntriesIn(packs, (db, address, entry) -> found.add(entry.place().pack()));
        return found;
    }

    /** Removes every entry that points into these packs. It too reads the whole index. */
    public void removeEntriesIn(Set<Id> packs) throws IOException {
        forEntriesIn(packs, (db, address, entry) -> {
            Database.Batch batch = new Database.Batch();
            EntryEdit edit = new EntryEdit(db, batch, index.packedTotals());
            edit.remove(address, entry);
            index.commit(db, batch, edit.finish());
        });
    }

    private interface EntryVisitor {
        void visit(Database db, Address address, IndexEntry entry) throws IOException;
    }

    private void forEntriesIn(Set<Id> packs, EntryVisitor visitor) throws IOException {
        Deque<byte[]> nextPage = new ArrayDeque<>(packs.isEmpty() ? List.of() : List.of(Keys.BLOCKS));
        while (!nextPage.isEmpty()) {
            byte[] start = nextPage.remove();
            AtomicInteger left = new AtomicInteger(PAGE);
            change((db, batch) -> db.scan(Keys.BLOCKS, start, (key, value) -> {
                IndexEntry entry = Values.entry(value, index.packs());
                if (packs.contains(entry.place().pack())) {
                    visitor.visit(db, Keys.addressOf(key), entry);
                }
                return left.decrementAndGet() > 0 || !nextPage.add(Keys.after(key));
            }));
        }
    }

    /**
     * Removes packs into which no entry points, with the tombstones that only they held, and then has their files deleted.
     * The index is flushed in between, or a crash would leave it missing packs that it believes it needs.
     */
    public void removePacks(List<PackRecord> packs, List<RootTable.Value> tombstones, FileWork deleteFiles)
            throws IOException {
        change((db, batch) -> {
            Totals sums = index.packedTotals();
            for (PackRecord pack : packs) {
                // The caller's record may be from before a rebuild, which numbers the packs anew.
                PackRecord current = index.packs().find(pack.id());
                if (current != null) {
                    index.packs().remove(current, batch);
                    sums = sums.withoutPack(current.diskBytes());
                }
            }
            for (RootTable.Value tombstone : tombstones) {
                index.roots().forget(db, tombstone, batch);
            }
            index.commit(db, batch, sums);
        });
        guard.run(Database::flush);
        whileValid(deleteFiles);
    }

    /** Has files deleted, unless a rebuild may have come to rely on them. */
    public void whileValid(FileWork deleteFiles) throws IOException {
        guard.once(db -> {
            requireValid();
            deleteFiles.run();
            return true;
        });
    }

    /** No tombstone up to this sequence number has an older record of its root anywhere. */
    public long cleanSequence() throws IOException {
        return guard.get(db -> Values.number(db.get(Keys.CLEAN_SEQUENCE)));
    }

    public void setCleanSequence(long sequence) throws IOException {
        change((db, batch) -> db.write(batch.put(Keys.CLEAN_SEQUENCE, Values.of(sequence))));
    }

    public void compact() throws IOException {
        clearScratch();
        guard.run(Database::compact);
    }

    @Override
    public void close() throws IOException {
        clearScratch();
    }
}
