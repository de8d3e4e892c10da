package io.onefold.tiering.internal.read;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.work.Task;
import io.onefold.tiering.internal.cloud.MissingObjectException;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.cost.ClassPolicy;
import io.onefold.tiering.internal.format.ContainerTable;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.ProcessedPage;
import io.onefold.tiering.internal.format.Slot;
import io.onefold.tiering.internal.format.Vault;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** Gets blocks out of containers with few requests, and remembers the recipes, tables and frames that it has lately read. */
final class Downloads {
    private static final int AT_ONCE = 8;

    private static final long CACHE_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);
    private static final int HEAP_BYTES_PER_BLOCK = 150;

    private record PageKey(int job, long page) {}

    private record FrameKey(long container, int frame) {}

    /** Neighbouring frames of a container, which one request reads, with the blocks that are wanted of each. */
    private record Run(ContainerTable table, SortedMap<Integer, List<Slot>> frames) {}

    private final Vault vault;
    private final Cache<PageKey, ProcessedPage> pages =
            cache(CACHE_BYTES / 2, page -> page.outline().size() * HEAP_BYTES_PER_BLOCK / 2);
    private final Cache<Long, ContainerTable> tables =
            cache(CACHE_BYTES / 2, table -> table.blocks().size() * HEAP_BYTES_PER_BLOCK);
    private final Cache<FrameKey, Bytes> frames = cache(CACHE_BYTES, Bytes::length);

    Downloads(Vault vault) {
        this.vault = vault;
    }

    private static <K, V> Cache<K, V> cache(long bytes, ToIntFunction<V> size) {
        return Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(bytes)
                .<K, V>weigher((key, value) -> size.applyAsInt(value))
                .build();
    }

    ProcessedPage page(int job, long id) throws IOException {
        ProcessedPage page = pages.getIfPresent(new PageKey(job, id));
        if (page == null) {
            page = ProcessedPage.read(vault, job, id);
            pages.put(new PageKey(job, id), page);
        }
        return page;
    }

    /** The tables of these slots' containers, by their ids. */
    Map<Long, ContainerTable> tables(Collection<Slot> slots) throws IOException {
        Set<Long> ids = slots.stream().map(Slot::container).collect(Collectors.toSet());
        Map<Long, ContainerTable> found = new ConcurrentHashMap<>(tables.getAllPresent(ids));
        Threads.forEach(ids.stream().filter(id -> !found.containsKey(id)).toList(), AT_ONCE, id -> {
            ContainerTable table = orDamage(id, () -> ContainerTable.fetch(vault, id));
            found.put(id, table);
            tables.put(id, table);
        });
        return found;
    }

    void forgetTable(long container) {
        tables.invalidate(container);
    }

    /** The blocks in these slots, as they are stored. */
    Map<Slot, StoredBlock> blocks(Collection<Slot> slots, Map<Long, ContainerTable> known) throws IOException {
        Map<Slot, StoredBlock> found = new ConcurrentHashMap<>();
        List<Run> runs = new ArrayList<>();
        for (Slot slot : new TreeSet<>(slots)) {
            ContainerTable table = requireNonNull(known.get(slot.container()));
            int number = table.frameOf(slot.ordinal());
            Bytes cached = frames.getIfPresent(new FrameKey(table.id(), number));
            if (cached != null) {
                found.put(slot, cutOut(table, cached, slot));
                continue;
            }
            if (runs.isEmpty() || !goesOn(runs.getLast(), table, number)) {
                runs.add(new Run(table, new TreeMap<>()));
            }
            runs.getLast()
                    .frames
                    .computeIfAbsent(number, absent -> new ArrayList<>())
                    .add(slot);
        }
        Threads.forEach(runs, AT_ONCE, run -> download(run, found));
        return found;
    }

    private static boolean goesOn(Run run, ContainerTable table, int frame) {
        return run.table.id() == table.id()
                && (frame == run.frames.lastKey()
                        || (frame == run.frames.lastKey() + 1
                                && table.offsetOf(frame + 1) - table.offsetOf(run.frames.firstKey())
                                        <= ClassPolicy.RANGE_BYTES));
    }

    private void download(Run run, Map<Slot, StoredBlock> into) throws IOException {
        ContainerTable table = run.table;
        long offset = table.offsetOf(run.frames.firstKey());
        Bytes range = orDamage(
                table.id(),
                () -> vault.cloud().get(Ids.containerName(table.id()), offset, (int)
                        (table.offsetOf(run.frames.lastKey() + 1) - offset)));
        for (Map.Entry<Integer, List<Slot>> wanted : run.frames.entrySet()) {
            Bytes frame = table.open(wanted.getKey(), range, offset);
            frames.put(new FrameKey(table.id(), wanted.getKey()), frame);
            wanted.getValue().forEach(slot -> into.put(slot, cutOut(table, frame, slot)));
        }
    }

    /** A copy, so that a small block does not keep its frame on the heap. */
    private static StoredBlock cutOut(ContainerTable table, Bytes frame, Slot slot) {
        StoredBlock block = table.blockIn(frame, slot.ordinal());
        return new StoredBlock(block.info(), block.bytes().copy());
    }

    private <T> T orDamage(long container, Task.Work<T> request) throws IOException {
        try {
            return request.call();
        } catch (MissingObjectException e) {
            throw ContainerTable.damaged(vault, container, "it is missing");
        }
    }
}
