package io.onefold.core.internal.local;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.RootChange;
import io.onefold.core.StoreFullException;
import io.onefold.core.StoreStats;
import io.onefold.core.internal.folders.Folders;
import io.onefold.core.internal.folders.Membership;
import io.onefold.core.internal.folders.Removals;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.fragment.PackNames;
import io.onefold.core.internal.fragment.PackShelf;
import io.onefold.core.internal.fragment.Redundancy;
import io.onefold.core.internal.index.Database;
import io.onefold.core.internal.index.LocalIndex;
import io.onefold.core.internal.index.Totals;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.model.RootRecord;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.pack.PackStyle;
import io.onefold.core.internal.pack.PackTools;
import io.onefold.core.internal.segment.Sealer;
import io.onefold.core.internal.segment.SegmentFiles;
import io.onefold.core.internal.segment.SegmentLog;
import io.onefold.core.internal.storage.Figures;
import io.onefold.core.internal.storage.Location;
import io.onefold.core.internal.storage.PackWriter;
import io.onefold.core.internal.storage.Packs;
import io.onefold.core.internal.storage.Roots;
import io.onefold.core.internal.storage.Storage;
import io.onefold.core.internal.work.MemoryPlan;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The index, packs and roots of a store on one machine. */
public final class LocalStorage implements Storage, Packs, Roots {

    private final Folders folders;
    private final Removals removals;
    private final PackShelf shelf;
    private final PackFiles files;
    private final LocalIndex index;
    private final Sealer sealer;
    private final SegmentLog log;
    private final Reserve reserve;
    private final boolean openedWritable;
    private final UnreadablePacks unreadable = new UnreadablePacks();
    private volatile boolean hasCaughtUp;

    public LocalStorage(Membership membership, Database.Factory databases, PackTools tools, MemoryPlan memory)
            throws IOException {
        folders = membership.folders();
        openedWritable = folders.isWritable();

        removals = new Removals(membership, id -> List.of(PackNames.published(id), SegmentFiles.name(id)));
        shelf = new PackShelf(folders, membership.store(), removals, tools.workers(), memory.cellBytes());
        files = new PackFiles(shelf, membership.keys(), tools, memory.tableCacheBytes());
        folders.prepare(shelf::recoverIncoming);
        IndexHome home = new IndexHome(membership, databases, memory.indexCacheBytes(), this::catchUp);
        index = LocalIndex.open(home, membership.store(), membership.keys());
        reserve = new Reserve(folders, index);
        try {
            index.rebuildIfItKnows(removals.condemned());
            // A rebuild has read every pack already.
            if (!hasCaughtUp) {
                catchUp(index);
            }
            unreadable.endStart();
            SegmentFiles segments = new SegmentFiles(folders, membership.store(), membership.keys(), removals);
            sealer = new Sealer(segments, this::storeSealed);
            log = new SegmentLog(segments, index, sealer, tools.workers(), memory.segmentBytes());
            log.recover();
            if (folders.isWritable()) {
                sealer.trySealAll();
            }
            folders.prepare(this::settleRemovals);
            shelf.mendOnRead(true);
        } catch (IOException | RuntimeException e) {
            index.close();
            throw e;
        }
    }

    private void catchUp(LocalIndex behind) throws IOException {
        unreadable.addAll(new PackRecovery(folders, shelf, removals, files, behind).run());
        hasCaughtUp = true;
    }

    public void settleRemovals() throws IOException {
        for (Id pack : removals.inDoubt()) {
            if (index.packs().find(pack) != null) {
                restore(pack);
            }
        }
        removals.settle(file -> sealer.holds(file) || index.packs().find(file) != null);
    }

    /** A pack whose removal is called off may be on one folder only. Without its notice, damage there would stop all writes. */
    private void restore(Id pack) throws IOException {
        try {
            shelf.check(pack, true);
        } catch (CorruptDataException expected) {
            // Nothing of it is left, which recovery has noted.
        }
    }

    public Folders folders() {
        return folders;
    }

    public Removals removals() {
        return removals;
    }

    public PackShelf shelf() {
        return shelf;
    }

    public PackFiles files() {
        return files;
    }

    public SegmentLog log() {
        return log;
    }

    public List<UnreadablePack> unreadablePacks() throws IOException {
        return unreadable.list(index.packs());
    }

    /** Deletes the unreadable data packs, once it is certain that nothing needs them. */
    public void removeUnreadablePacks() throws IOException {
        unreadable.removeData(index.packs(), files);
    }

    @Override
    public LocalIndex index() {
        return index;
    }

    @Override
    public Packs packs() {
        return this;
    }

    @Override
    public Roots roots() {
        return this;
    }

    @Override
    public PackWriter create(boolean metadata) throws IOException {
        requireWritable();
        if (metadata) {
            return createInReserve(PackStyle.METADATA);
        }
        requireRoomForData();
        return files.create(PackStyle.BULK, index, this::requireRoomForData);
    }

    /** Starts a pack that may use the room which data may not. */
    public LocalPackWriter createInReserve(PackStyle style) throws IOException {
        return files.create(style, index, LocalPackWriter.RoomCheck.NONE);
    }

    private void storeSealed(PackStyle style, List<StoredBlock> blocks, List<RootRecord> roots) throws IOException {
        LocalPackWriter writer = createInReserve(style);
        try {
            for (StoredBlock block : blocks) {
                writer.add(block);
            }
            writer.finish(roots);
        } catch (IOException | RuntimeException e) {
            writer.discard();
            throw e;
        }
    }

    @Override
    public void append(List<StoredBlock> blocks) throws IOException {
        compareAndSet(List.of(), blocks);
    }

    @Override
    public @Nullable Location locate(Place place) throws IOException {
        return sealer.holds(place.pack()) ? sealer.locate(place) : files.locate(place);
    }

    @Override
    public boolean protects(Id pack) throws IOException {
        return sealer.holds(pack) ? folders.erasure().parity() == 0 || sealer.isMirrored(pack) : shelf.protects(pack);
    }

    @Override
    public int failures() {
        return folders.failures();
    }

    @Override
    public void requireProtectedSince(int failures) throws OnefoldException {
        if (failures < folders.failures() && shelf.redundancy().survivableFailures() < 1) {
            throw Redundancy.lostDuringWrite();
        }
    }

    @Override
    public void requireRoomForData() throws StoreFullException {
        reserve.requireUntouched();
    }

    public long reserveBytes() {
        return reserve.bytes();
    }

    @Override
    public Optional<Address> get(String name) throws IOException {
        return index.roots().get(name);
    }

    @Override
    public List<String> list(String prefix, String after, int limit) throws IOException {
        return index.roots().list(prefix, after, limit);
    }

    @Override
    public boolean compareAndSet(List<RootChange> changes, List<StoredBlock> carried) throws IOException {
        requireWritable();
        return log.commit(changes, carried);
    }

    /** Whether this run began with enough folders to have seen every write that was ever acknowledged. */
    public boolean hasSeenEverything() throws IOException {
        return openedWritable && unreadablePacks().isEmpty();
    }

    public boolean isWritable() {
        try {
            requireWritable();
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    public void requireWritable() throws IOException {
        folders.requireWritable();
        Optional<Id> damaged = unreadable.anyThatMayHoldRoots(index.packs());
        if (damaged.isPresent()) {
            throw new CorruptDataException(
                    "the store is read-only, because the damaged " + shelf.describe(damaged.get())
                            + " may hold its latest changes: put that file back from a copy, or move it away to do without them");
        }
    }

    @Override
    public StoreStats stats() throws IOException {
        Totals totals = index.totals();
        long storedBytes =
                totals.packBytes() + sealer.unsealedBytes() * (folders.erasure().parity() + 1) + index.sizeBytes();
        long freeBytes = folders.freeBytes() * folders.up().size();
        return new Figures(totals.blocks(), totals.uniqueBytes(), totals.deltaSavedBytes(), storedBytes, freeBytes);
    }

    @Override
    public void close() throws IOException {
        try (index) {
            shelf.mendOnRead(false);
            log.close();
        }
    }
}
