package io.onefold.core.internal.collect;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.block.BlockFinder;
import io.onefold.core.internal.block.BlockReader;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.index.IndexLease;
import io.onefold.core.internal.index.LocalIndex;
import io.onefold.core.internal.storage.BlockCopy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Follows references and marks what it reaches, a batch at a time. It knows nothing of what a block holds. */
public final class Tracer {
    private static final int HEAP_BYTES_PER_LOOK_UP = 400;
    private static final Comparator<BlockCopy> DISK_ORDER = Comparator.<BlockCopy, Id>comparing(
                    copy -> copy.place().pack())
            .thenComparingInt(copy -> copy.place().ordinal());

    /** Hears of what cannot be followed, and throws if the walk must not go on without it. */
    public interface Faults {
        void missing(Address block) throws IOException;

        void unreadable(Address block, CorruptDataException cause) throws IOException;

        /** A block without references whose pack is damaged, or whose base's is, or whose base is gone. */
        void suspect(Address block) throws IOException;
    }

    private record Reached(Address address, BlockCopy copy) {}

    private final BlockFinder finder;
    private final BlockReader reader;
    private final MarkSet marks;
    private final AddressStack work;
    private final Pace pace;
    private final int batch;
    private final @Nullable Neighbours neighbours;
    private long liveBlocks;

    /** A tracer that reads every block's own entry, as a check must. */
    public Tracer(BlockStore blocks, IndexLease lease, long memoryBytes, Pace pace) {
        this(blocks, lease, memoryBytes, pace, null);
    }

    /** @param neighbours what spares it look-ups, or null */
    Tracer(BlockStore blocks, IndexLease lease, long memoryBytes, Pace pace, @Nullable Neighbours neighbours) {
        this.neighbours = neighbours;
        this.finder = blocks.finder();
        this.reader = blocks.reader();
        this.pace = pace;
        marks = new MarkSet(lease, memoryBytes * 3 / 4);
        work = new AddressStack(lease, 'w', memoryBytes / 8);
        batch = Math.clamp(memoryBytes / 16 / HEAP_BYTES_PER_LOOK_UP, 8, 4096);
    }

    MarkSet marks() {
        return marks;
    }

    int batchSize() {
        return batch;
    }

    long liveBlocks() {
        return liveBlocks;
    }

    public void traceRoots(LocalIndex index, Faults faults) throws IOException {
        pace.begin("following references", index.totals().blocks(), "blocks");
        index.roots()
                .forEach(page -> trace(
                        page.stream().flatMap(root -> root.target().stream()).toList(), faults, pace::advance));
    }

    void trace(List<Address> starts, Faults faults) throws IOException {
        trace(starts, faults, blocks -> {});
    }

    private void trace(List<Address> starts, Faults faults, LongConsumer reached) throws IOException {
        for (Address start : starts) {
            work.push(start);
        }
        for (List<Address> next = work.pop(batch); !next.isEmpty(); next = work.pop(batch)) {
            long before = liveBlocks;
            for (Reached node : mark(next, 1, faults)) {
                try {
                    for (Address reference : reader.read(node.address()).references()) {
                        work.push(reference);
                    }
                } catch (CorruptDataException e) {
                    faults.unreadable(node.address(), e);
                }
            }
            reached.accept(liveBlocks - before);
            pace.rest();
        }
    }

    /** Marks blocks and their bases and follows nothing, so it must not come before a {@link #trace}. */
    void markAlone(List<Address> blocks, Faults faults) throws IOException {
        mark(blocks, MarkSet.MANY, faults);
    }

    void markBases(List<Address> bases) throws IOException {
        for (List<BlockCopy> copies : finder.findEvery(bases)) {
            for (BlockCopy copy : copies) {
                marks.markBase(copy.place(), MarkSet.MANY);
            }
        }
    }

    private List<List<BlockCopy>> findEvery(List<Address> addresses) throws IOException {
        return finder.findEvery(addresses, neighbours == null ? Map.of() : neighbours.guess(addresses));
    }

    /** Returns the blocks with references that were not marked before. */
    private List<Reached> mark(List<Address> addresses, int weightOnBase, Faults faults) throws IOException {
        List<Reached> reached = new ArrayList<>(addresses.size());
        Iterator<List<BlockCopy>> found = findEvery(addresses).iterator();
        for (Address address : addresses) {
            List<BlockCopy> copies = found.next();
            copies.forEach(copy -> reached.add(new Reached(address, copy)));
            if (copies.isEmpty()) {
                faults.missing(address);
            }
        }
        reached.sort(Comparator.comparing(Reached::copy, DISK_ORDER));
        List<Reached> nodes = new ArrayList<>();
        List<Reached> deltas = new ArrayList<>();
        for (Reached block : reached) {
            if (marks.markLive(block.copy().place())) {
                liveBlocks++;
                if (block.copy().hasReferences()) {
                    nodes.add(block);
                } else if (block.copy().damaged()) {
                    faults.suspect(block.address());
                }
                if (block.copy().base() != null) {
                    deltas.add(block);
                }
            }
        }
        markBasesOf(deltas, weightOnBase, faults);
        return nodes;
    }

    private void markBasesOf(List<Reached> deltas, int weight, Faults faults) throws IOException {
        Iterator<List<BlockCopy>> found = findEvery(deltas.stream()
                        .map(delta -> requireNonNull(delta.copy().base()))
                        .toList())
                .iterator();
        for (Reached delta : deltas) {
            List<BlockCopy> copies = found.next();
            for (BlockCopy base : copies) {
                marks.markBase(base.place(), weight);
            }
            boolean sound = copies.stream().anyMatch(base -> base.base() == null && !base.damaged());
            if (!sound && !delta.copy().hasReferences() && !delta.copy().damaged()) {
                faults.suspect(delta.address());
            }
        }
    }
}
