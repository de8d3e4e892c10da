package io.onefold.core.internal.index;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.model.RootRecord;
import io.onefold.core.internal.storage.BlockIndex;
import io.onefold.core.internal.storage.IndexEntry;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The block index of one machine. A pack's entries go in as one batch with the pack's record, so after a crash the packs
 * without a record are exactly the ones to read again.
 */
public final class LocalIndex implements BlockIndex, Closeable {
    /** Whether a pack's copy of a block is to take the place of the one that is indexed. */
    public interface Choice {
        Choice NEWER = (newer, older) -> newer.replaces(older);

        boolean prefers(IndexEntry newer, IndexEntry older);
    }

    private final Id store;
    private final IndexGuard guard;
    private final RootTable roots;
    private final PackTable packs;
    private final RecentBlocks recent = new RecentBlocks();

    /** Held, inside the guard, by whoever reads entries in order to change them. */
    private final ReentrantLock changing = new ReentrantLock();

    private volatile Totals totals = Totals.NONE;

    private LocalIndex(IndexSite site, Id store, Keyring keys) throws IOException {
        this.store = store;
        guard = new IndexGuard(site, keys, db -> refill(site, db));
        roots = new RootTable(guard, keys);
        packs = new PackTable(guard, changing);
    }

    public static LocalIndex open(IndexSite site, Id store, Keyring keys) throws IOException {
        LocalIndex index = new LocalIndex(site, store, keys);
        try {
            index.guard.run(index::load);
            return index;
        } catch (IOException | RuntimeException e) {
            index.close();
            throw e;
        }
    }

    private void refill(IndexSite site, Database db) throws IOException {
        load(db);
        site.refill(this);
    }

    private void load(Database db) throws IOException {
        byte[] header = db.get(Keys.HEADER);
        if (header == null) {
            db.write(new Database.Batch()
                    .put(
                            Keys.HEADER,
                            new FileHeader(FileHeader.Type.INDEX, store, store)
                                    .encode()
                                    .toArray()));
        } else {
            FileHeader.decode(Bytes.of(header), "the index").requireIdentity(store, store, "the index");
        }
        roots.load(db);
        totals = Values.totals(db.get(Keys.TOTALS));
    }

    /** Starts afresh if it knows any of these packs, which left the index before they were removed: it is then an old copy. */
    public void rebuildIfItKnows(List<Id> removedPacks) throws IOException {
        for (Id pack : removedPacks) {
            if (packs.find(pack) != null) {
                guard.rebuild(guard.rebuilds(), new CorruptDataException("it is older than the last collection"));
                return;
            }
        }
    }

    public RootTable roots() {
        return roots;
    }

    public PackTable packs() {
        return packs;
    }

    /** What a collection or a check may do beyond a writer. Only one may be in use at a time. */
    public IndexLease lease() throws IOException {
        return new IndexLease(this, guard);
    }

    @Override
    public List<@Nullable IndexEntry> find(List<Address> addresses) throws IOException {
        return find(addresses, Map.of());
    }

    @Override
    public List<@Nullable IndexEntry> find(List<Address> addresses, Map<Address, IndexEntry> expected)
            throws IOException {
        // Memory first: an entry leaves it only after it is in the database.
        List<@Nullable IndexEntry> found = new ArrayList<>(addresses.size());
        addresses.forEach(address -> found.add(recent.find(address)));
        List<@Nullable IndexEntry> packed = findPacked(addresses, expected);
        for (int i = 0; i < found.size(); i++) {
            IndexEntry newer = found.get(i);
            IndexEntry older = packed.get(i);
            if (older != null && (newer == null || !newer.replaces(older))) {
                found.set(i, older);
            }
        }
        return found;
    }

    /** Like {@link #find}, but blind to the segments. */
    public List<@Nullable IndexEntry> findPacked(List<Address> addresses) throws IOException {
        return guard.<List<@Nullable IndexEntry>>get(db -> {
            List<@Nullable IndexEntry> entries = new ArrayList<>(addresses.size());
            for (byte[] value : db.getAll(addresses.stream().map(Keys::block).toList())) {
                entries.add(value == null ? null : Values.entry(value, packs));
            }
            return entries;
        });
    }

    /**
     * The same answers as {@link #findPacked(List)}, but without a look-up for each block that is where it is expected.
     *
     * @param expected entries for some of the blocks, each made from its pack's table
     */
    private List<@Nullable IndexEntry> findPacked(List<Address> addresses, Map<Address, IndexEntry> expected)
            throws IOException {
        if (expected.isEmpty()) {
            return findPacked(addresses);
        }
        return guard.<List<@Nullable IndexEntry>>get(db -> {
            Holdings holdings = new Holdings(db);
            List<@Nullable IndexEntry> entries = new ArrayList<>(addresses.size());
            List<Address> others = new ArrayList<>();
            for (Address address : addresses) {
                IndexEntry entry = expected.get(address);
                if (entry != null
                        && holdings.has(entry.place())
                        && !packs.isDamaged(entry.place().pack())) {
                    entries.add(entry);
                } else {
                    entries.add(null);
                    others.add(address);
                }
            }
            Iterator<@Nullable IndexEntry> found = findPacked(others).iterator();
            entries.replaceAll(entry -> entry != null ? entry : found.next());
            return entries;
        });
    }

    /** The ordinals of a pack's blocks that are the indexed copies. */
    public BitSet indexedIn(Id pack, List<BlockInfo> blocks) throws IOException {
        List<@Nullable IndexEntry> entries =
                findPacked(blocks.stream().map(BlockInfo::address).toList());
        BitSet indexed = new BitSet();
        for (int ordinal = 0; ordinal < blocks.size(); ordinal++) {
            IndexEntry entry = entries.get(ordinal);
            indexed.set(ordinal, entry != null && entry.place().equals(new Place(pack, ordinal)));
        }
        return indexed;
    }

    @Override
    public List<@Nullable Address> findSimilar(List<Long> features) throws IOException {
        return guard.<List<@Nullable Address>>get(db -> {
            List<@Nullable Address> found = new ArrayList<>(features.size());
            features.forEach(feature -> found.add(recent.findSimilar(feature)));
            List<byte @Nullable []> packed =
                    db.getAll(features.stream().map(Keys::feature).toList());
            for (int i = 0; i < found.size(); i++) {
                byte[] value = packed.get(i);
                if (found.get(i) == null && value != null) {
                    found.set(i, Values.source(value).address());
                }
            }
            return found;
        });
    }

    @Override
    public BaseUse useOf(Address base) throws IOException {
        return recent.useOf(base).plus(guard.<BaseUse>get(db -> Values.baseUse(db.get(Keys.baseUse(base)))));
    }

    @Override
    public void markDamaged(Id pack, String cause) throws IOException {
        packs.markDamaged(pack, cause);
    }

    /** Indexes a block that is synced to an open segment. */
    public void addRecent(Place place, BlockInfo info) {
        recent.add(place, info);
    }

    /** Indexes a synced pack. */
    public void addPack(Id pack, long diskBytes, List<BlockInfo> blocks, List<RootRecord> rootRecords, Choice choice)
            throws IOException {
        addPack(pack, diskBytes, blocks, rootRecords, choice, Map.of());
    }

    /** Indexes a synced pack, some of whose blocks are copies of those with the entries in {@code origins}. */
    public void addPack(
            Id pack,
            long diskBytes,
            List<BlockInfo> blocks,
            List<RootRecord> rootRecords,
            Choice choice,
            Map<Address, IndexEntry> origins)
            throws IOException {
        change((db, batch) -> {
            // A rebuild may have found it first.
            if (packs.find(pack) == null) {
                Totals sums =
                        addEntries(db, batch, pack, blocks, choice, origins).withPack(diskBytes);
                boolean hasDeltas = blocks.stream().anyMatch(block -> block.base() != null);
                packs.add(
                        new PackRecord(
                                pack,
                                sums.lastSerial(),
                                diskBytes,
                                blocks.size(),
                                hasDeltas,
                                !rootRecords.isEmpty(),
                                false),
                        batch);
                roots.addPacked(db, rootRecords, batch);
                commit(db, batch, sums);
            }
            roots.dropRecent(rootRecords);
            blocks.forEach(recent::drop);
        });
    }

    /** Indexes a pack's blocks and leaves the pack itself to be added later. */
    public void addBlocks(Id pack, List<BlockInfo> blocks, Choice choice) throws IOException {
        change((db, batch) -> commit(db, batch, addEntries(db, batch, pack, blocks, choice, Map.of())));
    }

    private Totals addEntries(
            Database db,
            Database.Batch batch,
            Id pack,
            List<BlockInfo> blocks,
            Choice choice,
            Map<Address, IndexEntry> origins)
            throws IOException {
        EntryEdit edit = new EntryEdit(db, batch, totals);
        Map<Address, IndexEntry> added = new HashMap<>();
        Map<Address, BaseUse> uses = new HashMap<>();
        List<@Nullable IndexEntry> present =
                findBeforeChange(blocks.stream().map(BlockInfo::address).toList(), origins);
        for (int ordinal = 0; ordinal < blocks.size(); ordinal++) {
            BlockInfo info = blocks.get(ordinal);
            IndexEntry entry = IndexEntry.of(new Place(pack, ordinal), info);
            IndexEntry older = added.getOrDefault(info.address(), present.get(ordinal));
            if (older == null || choice.prefers(entry, older)) {
                edit.put(info.address(), entry, older);
                added.put(info.address(), entry);
                // A block that only moves must not take its features back from newer ones.
                if (older == null || older.base() != null) {
                    info.sketch()
                            .forEach(feature -> batch.put(
                                    Keys.feature(feature), info.address().toBytes()));
                }
                if (older == null && info.base() != null) {
                    uses.merge(info.base(), BaseUse.NONE.plus(info.storedLength()), BaseUse::plus);
                }
            }
        }
        for (Map.Entry<Address, BaseUse> use : uses.entrySet()) {
            byte[] key = Keys.baseUse(use.getKey());
            batch.put(key, Values.of(Values.baseUse(db.get(key)).plus(use.getValue())));
        }
        return edit.finish();
    }

    /** Inside a {@link #change} nothing moves, so there the tests can hold every short cut against the look-up. */
    List<@Nullable IndexEntry> findBeforeChange(List<Address> addresses, Map<Address, IndexEntry> expected)
            throws IOException {
        List<@Nullable IndexEntry> entries = findPacked(addresses, expected);
        assert expected.isEmpty() || placesOf(entries).equals(placesOf(findPacked(addresses)));
        return entries;
    }

    private static List<Optional<Place>> placesOf(List<@Nullable IndexEntry> entries) {
        return entries.stream()
                .map(entry -> Optional.ofNullable(entry).map(IndexEntry::place))
                .toList();
    }

    /** A change that reads entries, fills a batch and commits it. */
    interface Edit {
        void on(Database db, Database.Batch batch) throws IOException;
    }

    void change(Edit edit) throws IOException {
        guard.run(db -> {
            changing.lock();
            try {
                edit.on(db, new Database.Batch());
            } finally {
                changing.unlock();
            }
        });
    }

    void commit(Database db, Database.Batch batch, Totals sums) throws IOException {
        db.write(batch.put(Keys.TOTALS, Values.of(sums)));
        totals = sums;
    }

    Totals packedTotals() {
        return totals;
    }

    /** With the blocks in segments. */
    public Totals totals() {
        changing.lock();
        try {
            Totals sums = totals;
            for (IndexEntry entry : recent.entries()) {
                sums = sums.with(entry);
            }
            return sums;
        } finally {
            changing.unlock();
        }
    }

    /** The number of blocks in packs. */
    public long packedBlocks() {
        return totals.blocks();
    }

    public long sizeBytes() throws IOException {
        return guard.get(Database::sizeBytes);
    }

    @Override
    public void close() {
        guard.close();
    }
}
