package io.onefold.core.internal.blob;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.block.BlockReader;
import io.onefold.core.internal.block.Located;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.storage.Frame;
import io.onefold.core.internal.work.Task;
import io.onefold.core.internal.work.Workers;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns a range of a blob into slices of bytes, in order. It looks up blocks far ahead, so that it knows which frames to
 * keep, and has the next few slices read and decoded on the store's threads.
 */
final class ReadAhead {
    /** What any reader may use. A range no longer than this is read through the shared cache, on the caller's thread. */
    static final int OWN_MEMORY_BYTES = 1 << 20;

    private static final int SLICE_BYTES = 512 << 10;
    private static final int MAX_SLICES_IN_FLIGHT = 2 * Workers.CORES + 2;
    private static final int LOOK_UP_BATCH = 128;
    private static final int STEP_MEMORY_BYTES = 600;

    /** Part of a leaf, and for a block, where it is. */
    private record Step(ExtentCursor.Part part, @Nullable Located block) {
        long memoryBytes() {
            return STEP_MEMORY_BYTES
                    + (part.leaf() instanceof Extent.Literal ? part.leaf().size() : 0);
        }
    }

    private record Slice(Task<List<Run>> runs, long memoryBytes) {}

    /** Bytes, or if there are none, that many zeros. */
    record Run(@Nullable Bytes bytes, long length) {}

    private final BlockReader reader;
    private final Workers workers;
    private final ExtentCursor cursor;
    private final @Nullable FrameForecast frames;
    private final long shareBytes;
    private final Deque<Step> known = new ArrayDeque<>();
    private final Deque<Slice> inFlight = new ArrayDeque<>();
    private long knownMemoryBytes;
    private long inFlightMemoryBytes;

    /** Half of the memory holds frames, a quarter the steps that are known, and a quarter the slices in flight. */
    ReadAhead(BlobTools tools, Extent blob, long offset, long length, long memoryBytes) {
        reader = tools.blocks().reader();
        workers = tools.workers();
        cursor = new ExtentCursor(reader, blob, offset, length);
        frames = length <= OWN_MEMORY_BYTES ? null : new FrameForecast(memoryBytes / 2);
        shareBytes = memoryBytes / 4;
    }

    /** The next slice. There must be one. */
    List<Run> next() throws IOException {
        while (inFlight.isEmpty()
                || (frames != null
                        && hasMore()
                        && inFlight.size() < MAX_SLICES_IN_FLIGHT
                        && inFlightMemoryBytes < shareBytes)) {
            // Knowledge grows faster than it is used, so the first bytes need not wait for all of it.
            for (int batches = 0; batches < 4 && cursor.hasNext() && knownMemoryBytes < shareBytes; batches++) {
                lookFurther();
            }
            startSlice();
        }
        Slice slice = inFlight.remove();
        inFlightMemoryBytes -= slice.memoryBytes();
        return slice.runs().join();
    }

    private boolean hasMore() {
        return cursor.hasNext() || !known.isEmpty();
    }

    private void lookFurther() throws IOException {
        List<ExtentCursor.Part> parts = new ArrayList<>();
        List<Address> addresses = new ArrayList<>();
        while (cursor.hasNext() && parts.size() < LOOK_UP_BATCH && knownMemoryBytes < shareBytes) {
            parts.add(cursor.next());
            knownMemoryBytes += new Step(parts.getLast(), null).memoryBytes();
            if (parts.getLast().leaf() instanceof Extent.Data data) {
                addresses.add(data.address());
            }
        }
        Iterator<Located> blocks = reader.locate(addresses).iterator();
        for (ExtentCursor.Part part : parts) {
            Located block = null;
            if (part.leaf() instanceof Extent.Data data) {
                block = blocks.next();
                ExtentFormat.requireMatch(data, block.info());
            }
            known.add(new Step(part, block));
            for (Located needed = block; needed != null && frames != null; needed = needed.base()) {
                frames.expect(needed.location().frame());
            }
        }
    }

    private void startSlice() {
        List<Step> steps = new ArrayList<>();
        Map<Frame, Task<Bytes>> loads = new HashMap<>();
        long memoryBytes = 0;
        while (!known.isEmpty() && memoryBytes < SLICE_BYTES) {
            Step step = known.remove();
            steps.add(step);
            knownMemoryBytes -= step.memoryBytes();
            memoryBytes += step.memoryBytes();
            for (Located needed = step.block(); needed != null; needed = needed.base()) {
                Frame frame = needed.location().frame();
                boolean isNew = frames != null && loads.putIfAbsent(frame, frames.take(frame)) == null;
                memoryBytes += (isNew ? frame.length() : 0)
                        + (frames == null || needed.base() != null
                                ? needed.info().length()
                                : 0);
            }
        }
        Task<List<Run>> task = new Task<>(() -> decode(steps, loads));
        if (frames != null) {
            workers.execute(task);
        }
        inFlight.add(new Slice(task, memoryBytes));
        inFlightMemoryBytes += memoryBytes;
    }

    private List<Run> decode(List<Step> steps, Map<Frame, Task<Bytes>> loads) throws IOException {
        loads.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Frame.DISK_ORDER))
                .forEach(load -> load.getValue().run());
        BlockReader.FrameSource source = location -> {
            Task<Bytes> load = loads.get(location.frame());
            try {
                return load == null
                        ? reader.readCached(location)
                        : load.join().slice(location.offset(), location.info().storedLength());
            } catch (CorruptDataException e) {
                if (location.frame().readsWhole()) {
                    throw e;
                }
                // The damage in a raw frame may spare this block.
                return reader.readCached(location);
            }
        };
        List<Run> runs = new ArrayList<>(steps.size());
        for (Step step : steps) {
            ExtentCursor.Part part = step.part();
            Bytes leaf = step.block() != null
                    ? reader.decode(step.block(), source)
                    : part.leaf() instanceof Extent.Literal literal ? literal.bytes() : null;
            runs.add(
                    new Run(leaf == null ? null : leaf.slice((int) part.offset(), (int) part.length()), part.length()));
        }
        return runs;
    }
}
