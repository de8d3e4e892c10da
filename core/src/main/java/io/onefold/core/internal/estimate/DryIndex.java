package io.onefold.core.internal.estimate;

import io.onefold.core.Address;
import io.onefold.core.StoreStats;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.index.Totals;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.storage.BlockIndex;
import io.onefold.core.internal.storage.Figures;
import io.onefold.core.internal.storage.IndexEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An index on the heap. When it is full it forgets the oldest pack, whose blocks then count as new if they recur. */
final class DryIndex implements BlockIndex {
    private static final int HEAP_BYTES_PER_BLOCK = 640;

    /** What the real index takes on disk for a block's entry, a feature's, and a delta's base and its count. */
    private static final int ENTRY_BYTES = 64;

    private static final int FEATURE_BYTES = 44;
    private static final int DELTA_BYTES = 44;

    private final long maxBlocks;
    private final Map<Id, DryPack> packs = new LinkedHashMap<>();
    private final Map<Address, IndexEntry> entries = new HashMap<>();
    private final Map<Long, Address> features = new HashMap<>();
    private final Map<Address, BaseUse> uses = new HashMap<>();
    private Totals totals = Totals.NONE;
    private long indexBytes;
    private boolean forgotten;

    DryIndex(long memoryBytes) {
        maxBlocks = memoryBytes / HEAP_BYTES_PER_BLOCK;
    }

    synchronized void add(DryPack pack, int ordinal) {
        packs.putIfAbsent(pack.id(), pack);
        BlockInfo info = pack.locate(ordinal).info();
        IndexEntry entry = IndexEntry.of(new Place(pack.id(), ordinal), info);
        entries.put(info.address(), entry);
        totals = totals.with(entry);
        indexBytes += ENTRY_BYTES;
        for (long feature : info.sketch()) {
            indexBytes += features.put(feature, info.address()) == null ? FEATURE_BYTES : 0;
        }
        if (info.base() != null) {
            uses.put(info.base(), useOf(info.base()).plus(info.storedLength()));
            indexBytes += DELTA_BYTES;
        }
        while (entries.size() > maxBlocks) {
            forget(packs.values().iterator().next());
        }
    }

    private void forget(DryPack pack) {
        forgotten = true;
        packs.remove(pack.id());
        for (int ordinal = 0; ordinal < pack.blockCount(); ordinal++) {
            BlockInfo info = pack.locate(ordinal).info();
            entries.remove(info.address());
            uses.remove(info.address());
            info.sketch().forEach(feature -> features.remove(feature, info.address()));
        }
    }

    synchronized void addPackBytes(long bytes) {
        totals = totals.withPack(bytes);
    }

    synchronized @Nullable DryPack pack(Id id) {
        return packs.get(id);
    }

    @Override
    public synchronized List<@Nullable IndexEntry> find(List<Address> addresses) {
        List<@Nullable IndexEntry> found = new ArrayList<>();
        addresses.forEach(address -> found.add(entries.get(address)));
        return found;
    }

    @Override
    public synchronized List<@Nullable Address> findSimilar(List<Long> wanted) {
        List<@Nullable Address> found = new ArrayList<>();
        wanted.forEach(feature -> found.add(features.get(feature)));
        return found;
    }

    @Override
    public synchronized BaseUse useOf(Address base) {
        return uses.getOrDefault(base, BaseUse.NONE);
    }

    /** A base that cannot be had again still counts as stored. */
    @Override
    public synchronized void markDamaged(Id pack, String cause) {
        forgotten = true;
    }

    synchronized boolean hasForgotten() {
        return forgotten;
    }

    synchronized StoreStats stats() {
        return new Figures(
                totals.blocks(), totals.uniqueBytes(), totals.deltaSavedBytes(), totals.packBytes() + indexBytes, 0);
    }
}
