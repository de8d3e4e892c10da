package io.onefold.core.internal.block;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.storage.BlockCopy;
import io.onefold.core.internal.storage.BlockIndex;
import io.onefold.core.internal.storage.IndexEntry;
import io.onefold.core.internal.storage.Location;
import io.onefold.core.internal.storage.Packs;
import io.onefold.core.internal.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Looks for blocks among the durable and the pending ones. */
public final class BlockFinder {

    private final BlockIndex index;
    private final Packs packs;
    private final PendingBlocks pending;

    BlockFinder(Storage storage, PendingBlocks pending) {
        this.index = storage.index();
        this.packs = storage.packs();
        this.pending = pending;
    }

    /** The best copy of each block, or null. */
    public List<@Nullable BlockCopy> find(List<Address> addresses) throws IOException {
        // Pending first: a block stops being pending only after it is indexed.
        List<@Nullable BlockCopy> copies = new ArrayList<>(addresses.size());
        addresses.forEach(address -> copies.add(pending.get(address)));
        List<@Nullable IndexEntry> entries = index.find(addresses);
        for (int i = 0; i < copies.size(); i++) {
            BlockCopy unfinished = copies.get(i);
            IndexEntry entry = entries.get(i);
            boolean heals = unfinished != null && entry != null && unfinished.base() == null && !canBeBase(entry);
            if (entry != null && !heals) {
                copies.set(i, entry);
            }
        }
        return copies;
    }

    /** Every copy of each block: the pending one, which may yet be dropped, and the durable one. */
    public List<List<BlockCopy>> findEvery(List<Address> addresses) throws IOException {
        return findEvery(addresses, Map.of());
    }

    /** The same, with the help that {@link BlockIndex#find(List, Map)} takes. */
    public List<List<BlockCopy>> findEvery(List<Address> addresses, Map<Address, IndexEntry> expected)
            throws IOException {
        List<List<BlockCopy>> copies = new ArrayList<>(addresses.size());
        for (Address address : addresses) {
            BlockCopy unfinished = pending.get(address);
            copies.add(unfinished == null ? List.of() : List.of(unfinished));
        }
        List<@Nullable IndexEntry> entries = index.find(addresses, expected);
        for (int i = 0; i < copies.size(); i++) {
            IndexEntry entry = entries.get(i);
            if (entry != null) {
                copies.set(
                        i,
                        copies.get(i).isEmpty()
                                ? List.of(entry)
                                : List.of(copies.get(i).getFirst(), entry));
            }
        }
        return copies;
    }

    /** Whether a write may rely on a copy, with that of its base if it is a delta. */
    boolean canRelyOn(BlockCopy copy, @Nullable BlockCopy base) throws IOException {
        return isSafe(copy) && (copy.base() == null || (base != null && canBeBase(base)));
    }

    /** Which of these blocks a write could rely on. */
    public BitSet reliable(List<Address> addresses) throws IOException {
        List<@Nullable BlockCopy> copies = find(addresses);
        Map<Address, BlockCopy> bases = findBases(copies);
        BitSet reliable = new BitSet();
        for (int i = 0; i < copies.size(); i++) {
            BlockCopy copy = copies.get(i);
            reliable.set(i, copy instanceof IndexEntry && canRelyOn(copy, bases.get(copy.base())));
        }
        return reliable;
    }

    public boolean canBeBase(BlockCopy copy) throws IOException {
        return copy.base() == null && isSafe(copy);
    }

    private boolean isSafe(BlockCopy copy) throws IOException {
        return copy instanceof PendingBlock
                || (!copy.damaged() && packs.protects(copy.place().pack()));
    }

    /** The best copy of each delta's base, by the base's address. One that cannot be found is left out. */
    Map<Address, BlockCopy> findBases(List<@Nullable BlockCopy> copies) throws IOException {
        List<Address> bases = new ArrayList<>();
        for (BlockCopy copy : copies) {
            Address base = copy == null ? null : copy.base();
            if (base != null) {
                bases.add(base);
            }
        }
        return findAll(bases);
    }

    /** For each feature that a whole block has, the latest such block. */
    public Map<Long, Address> findSimilar(List<Long> features) throws IOException {
        Map<Long, Address> found = new HashMap<>();
        for (long feature : features) {
            Address unfinished = pending.similar(feature);
            if (unfinished != null) {
                found.put(feature, unfinished);
            }
        }
        List<@Nullable Address> indexed = index.findSimilar(features);
        for (int i = 0; i < features.size(); i++) {
            Address address = indexed.get(i);
            if (address != null) {
                found.putIfAbsent(features.get(i), address);
            }
        }
        return found;
    }

    public BlockIndex.BaseUse useOf(Address base) throws IOException {
        return index.useOf(base);
    }

    private Map<Address, BlockCopy> findAll(List<Address> addresses) throws IOException {
        List<@Nullable BlockCopy> copies = find(addresses);
        Map<Address, BlockCopy> found = new HashMap<>();
        for (int i = 0; i < copies.size(); i++) {
            BlockCopy copy = copies.get(i);
            if (copy != null) {
                found.put(addresses.get(i), copy);
            }
        }
        return found;
    }

    /** How to read the block {@code distance} places after a copy, in its pack. Null if none is there, or no longer. */
    public @Nullable Location locate(BlockCopy copy, int distance) throws IOException {
        if (copy instanceof PendingBlock block) {
            return block.pack().locate(block.ordinal() + distance);
        }
        try {
            return packs.locate(copy.place().plus(distance));
        } catch (CorruptDataException e) {
            reportDamage(copy, e);
            throw e;
        }
    }

    /**
     * Makes the blocks of this copy's pack misses, so that storing the same data again heals all that uses them. The index
     * ignores a pack that has been collected since the look-up.
     */
    public void reportDamage(BlockCopy copy, CorruptDataException damage) {
        if (copy instanceof IndexEntry && !copy.damaged()) {
            try {
                index.markDamaged(copy.place().pack(), String.valueOf(damage.getMessage()));
            } catch (IOException e) {
                damage.addSuppressed(e);
            }
        }
    }
}
