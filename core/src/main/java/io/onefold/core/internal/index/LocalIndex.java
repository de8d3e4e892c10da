package io.onefold.core.internal.index;

import io.onefold.core.Address;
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
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The block index of one machine. A pack's entries go in as one batch with a mark that the pack is indexed, so after a
 * crash the unmarked packs are exactly the ones to read again.
 */
public final class LocalIndex implements BlockIndex, Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalIndex.class);
    private static final byte[] SOUND = {0};
    private static final byte[] DAMAGED = {1};

    private final Database db;
    private final RootTable roots;
    private final Set<Id> damagedPacks = ConcurrentHashMap.newKeySet();
    private final RecentBlocks recent = new RecentBlocks();
    private final ReentrantLock adding = new ReentrantLock();
    private Totals totals;

    private LocalIndex(Database db, Id store) throws IOException {
        this.db = db;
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
        roots = new RootTable(db);
        totals = Values.totals(db.get(Keys.TOTALS));
    }

    public static LocalIndex open(Path directory, Id store, long cacheBytes) throws IOException {
        Database db = new Database(directory, cacheBytes);
        try {
            return new LocalIndex(db, store);
        } catch (IOException | RuntimeException e) {
            db.close();
            throw e;
        }
    }

    public RootTable roots() {
        return roots;
    }

    @Override
    public List<@Nullable IndexEntry> find(List<Address> addresses) throws IOException {
        // Memory first: an entry leaves it only after it is in the database.
        List<@Nullable IndexEntry> found = new ArrayList<>(addresses.size());
        addresses.forEach(address -> found.add(recent.find(address)));
        List<@Nullable IndexEntry> packed = findPacked(addresses);
        for (int i = 0; i < found.size(); i++) {
            IndexEntry newer = found.get(i);
            IndexEntry older = packed.get(i);
            if (older != null && (newer == null || !newer.replaces(older))) {
                found.set(i, older);
            }
        }
        return found;
    }

    private List<@Nullable IndexEntry> findPacked(List<Address> addresses) throws IOException {
        List<@Nullable IndexEntry> entries = new ArrayList<>(addresses.size());
        for (byte[] value : db.getAll(addresses.stream().map(Keys::block).toList())) {
            entries.add(value == null ? null : Values.entry(value, damagedPacks));
        }
        return entries;
    }

    @Override
    public List<@Nullable Address> findSimilar(List<Long> features) throws IOException {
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
    }

    @Override
    public BaseUse useOf(Address base) throws IOException {
        return recent.useOf(base).plus(packedUseOf(base));
    }

    private BaseUse packedUseOf(Address base) throws IOException {
        return Values.baseUse(db.get(Keys.baseUse(base)));
    }

    @Override
    public void markDamaged(Id pack, String cause) throws IOException {
        LOG.error("Pack {} is damaged ({}). Storing its data again will heal it.", pack, cause);
        if (damagedPacks.add(pack) && db.get(Keys.pack(pack)) != null) {
            db.write(new Database.Batch().put(Keys.pack(pack), DAMAGED));
            db.flush();
        }
    }

    /** Indexes a block that is synced to an open segment. The entry stays in memory until the block is in a pack. */
    public void addRecent(Place place, BlockInfo info) {
        recent.add(place, info);
    }

    /** Indexes a synced pack, apart from the blocks that {@code wanted} turns down by ordinal. */
    public void addPack(
            Id pack, long sizeBytes, List<BlockInfo> blocks, List<RootRecord> rootRecords, IntPredicate wanted)
            throws IOException {
        adding.lock();
        try {
            Database.Batch batch = new Database.Batch().put(Keys.pack(pack), SOUND);
            Totals sums = totals.withPack(sizeBytes);
            Map<Address, IndexEntry> added = new HashMap<>();
            List<@Nullable IndexEntry> present =
                    findPacked(blocks.stream().map(BlockInfo::address).toList());
            for (int ordinal = 0; ordinal < blocks.size(); ordinal++) {
                BlockInfo info = blocks.get(ordinal);
                IndexEntry entry = IndexEntry.of(new Place(pack, ordinal), info);
                IndexEntry older = added.getOrDefault(info.address(), present.get(ordinal));
                if (wanted.test(ordinal) && (older == null || entry.replaces(older))) {
                    sums = (older == null ? sums : sums.without(older)).with(entry);
                    added.put(info.address(), entry);
                    batch.put(Keys.block(info.address()), Values.of(entry));
                    info.sketch()
                            .forEach(feature -> batch.put(
                                    Keys.feature(feature), info.address().toBytes()));
                }
            }
            countBaseUses(added.values(), batch);
            roots.addPacked(rootRecords, batch);
            db.write(batch.put(Keys.TOTALS, Values.of(sums)));
            totals = sums;
            roots.dropRecent(rootRecords);
            for (int ordinal = 0; ordinal < blocks.size(); ordinal++) {
                recent.drop(new Place(pack, ordinal), blocks.get(ordinal));
            }
        } finally {
            adding.unlock();
        }
    }

    private void countBaseUses(Collection<IndexEntry> added, Database.Batch batch) throws IOException {
        Map<Address, BaseUse> uses = new HashMap<>();
        for (IndexEntry entry : added) {
            Address base = entry.base();
            if (base != null) {
                BaseUse before = uses.containsKey(base) ? uses.get(base) : packedUseOf(base);
                uses.put(base, before.plus(entry.storedLength()));
            }
        }
        uses.forEach((base, use) -> batch.put(Keys.baseUse(base), Values.of(use)));
    }

    /**
     * Compares the index with the packs on disk whose ids start with {@code firstByte}. Those that are gone count as
     * damaged for as long as the store is open.
     */
    public Comparison compare(int firstByte, Set<Id> onDisk) throws IOException {
        Comparison result = new Comparison(new HashSet<>(onDisk), new HashSet<>());
        byte[] prefix = Keys.packsStartingWith(firstByte);
        db.scan(prefix, prefix, (key, value) -> {
            Id pack = Keys.packOf(key);
            if (!result.unindexed().remove(pack)) {
                result.lost().add(pack);
            }
            if (Arrays.equals(value, DAMAGED)) {
                damagedPacks.add(pack);
            }
            return true;
        });
        damagedPacks.addAll(result.lost());
        return result;
    }

    /** The packs that only the disk has, and those that only the index has. */
    public record Comparison(Set<Id> unindexed, Set<Id> lost) {}

    public Totals totals() {
        adding.lock();
        try {
            Totals sums = totals;
            for (IndexEntry entry : recent.entries()) {
                sums = sums.with(entry);
            }
            return sums;
        } finally {
            adding.unlock();
        }
    }

    public long sizeBytes() {
        return db.sizeBytes();
    }

    @Override
    public void close() {
        db.close();
    }
}
