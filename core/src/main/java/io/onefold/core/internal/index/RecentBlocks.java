package io.onefold.core.internal.index;

import io.onefold.core.Address;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.storage.BlockIndex;
import io.onefold.core.internal.storage.IndexEntry;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The index entries of the blocks in segments. They stay in memory until the blocks are in a pack. */
final class RecentBlocks {
    private final Map<Address, IndexEntry> entries = new ConcurrentHashMap<>();
    private final Map<Long, Address> features = new ConcurrentHashMap<>();
    private final Map<Address, BlockIndex.BaseUse> uses = new ConcurrentHashMap<>();

    @Nullable
    IndexEntry find(Address address) {
        return entries.get(address);
    }

    @Nullable
    Address findSimilar(long feature) {
        return features.get(feature);
    }

    BlockIndex.BaseUse useOf(Address base) {
        return uses.getOrDefault(base, BlockIndex.BaseUse.NONE);
    }

    Collection<IndexEntry> entries() {
        return entries.values();
    }

    void add(Place place, BlockInfo info) {
        IndexEntry entry = IndexEntry.of(place, info);
        entries.compute(
                info.address(),
                (address, older) -> older == null || entry.replaces(older) ? swap(older, entry) : older);
        info.sketch().forEach(feature -> features.put(feature, info.address()));
    }

    /** Forgets a block that is now in a pack, unless it is whole here and not there. */
    void drop(BlockInfo packed) {
        entries.computeIfPresent(
                packed.address(),
                (address, entry) -> packed.base() == null || entry.base() != null ? swap(entry, null) : entry);
        packed.sketch().forEach(feature -> features.remove(feature, packed.address()));
    }

    private @Nullable IndexEntry swap(@Nullable IndexEntry leaving, @Nullable IndexEntry coming) {
        count(leaving, -1);
        count(coming, 1);
        return coming;
    }

    private void count(@Nullable IndexEntry entry, int sign) {
        Address base = entry == null ? null : entry.base();
        if (entry != null && base != null) {
            uses.merge(
                    base,
                    new BlockIndex.BaseUse(sign, (long) sign * entry.storedLength()),
                    (before, change) -> before.deltas() + sign == 0 ? null : before.plus(change));
        }
    }
}
