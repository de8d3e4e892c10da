package io.onefold.core.internal.pack;

import static java.util.Objects.requireNonNull;

import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.model.RootRecord;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.storage.Location;
import io.onefold.core.internal.work.Workers;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Turns blocks into a pack's bytes. Frames are compressed on the store's threads and written in order. */
public final class PackEncoder {
    /** Frames of streams, which are mostly read in order. */
    public static final int BULK_FRAME_BYTES = 256 << 10;

    /** Frames of blocks that are read one at a time. */
    public static final int LOOKUP_FRAME_BYTES = 48 << 10;

    private static final long FULL_BYTES = 16 << 20;
    private static final int FULL_BLOCKS = 8192;
    private static final int MAX_FRAMES_IN_FLIGHT = Workers.CORES + 2;

    /** Like goes with like: it compresses better, and a walk over a blob's tree decodes none of its data. */
    private enum Lane {
        CONTENT,
        NODES,
        DELTAS
    }

    private record Added(BlockInfo info, FrameDraft frame, int offset) {}

    private final PackTools tools;
    private final PackSource readBack;
    private final Device.OutputFile out;
    private final int frameBytes;
    private final Map<Lane, FrameDraft> filling = new EnumMap<>(Lane.class);
    private final Deque<FrameDraft> closed = new ArrayDeque<>();
    private final List<PackFrame> written = new ArrayList<>();
    private final List<Added> blocks = new ArrayList<>();
    private long size = FileHeader.BYTES;

    /** {@code out} must hold the header, and {@code readBack} must see what is appended to it. */
    public PackEncoder(PackTools tools, PackSource readBack, Device.OutputFile out, int frameBytes) {
        this.tools = tools;
        this.readBack = readBack;
        this.out = out;
        this.frameBytes = frameBytes;
    }

    public void add(StoredBlock block) throws IOException {
        BlockInfo info = block.info();
        Lane lane = info.base() != null ? Lane.DELTAS : info.kind() == BlockKind.BLOB_NODE ? Lane.NODES : Lane.CONTENT;
        FrameDraft frame = filling.computeIfAbsent(lane, unused -> new FrameDraft(tools, lane == Lane.CONTENT));
        blocks.add(new Added(info, frame, frame.add(block.bytes())));
        if (frame.length() >= frameBytes) {
            close(lane);
            // A frame in memory of its own must not queue behind the others.
            writeFrames(frame.isBorrowed() ? MAX_FRAMES_IN_FLIGHT : 0);
        }
    }

    public Location locate(int ordinal) {
        Added block = blocks.get(ordinal);
        return block.frame().locate(readBack.id(), block.info(), block.offset());
    }

    public List<BlockInfo> blocks() {
        return blocks.stream().map(Added::info).toList();
    }

    public boolean isFull() {
        return size >= FULL_BYTES || blocks.size() >= FULL_BLOCKS;
    }

    /** Writes all the frames. */
    public void flush() throws IOException {
        List.copyOf(filling.keySet()).forEach(this::close);
        writeFrames(0);
    }

    /** Writes the rest, without syncing it, and returns the pack's size. */
    public long finish(List<RootRecord> roots) throws IOException {
        flush();
        List<PackContents.Entry> entries = blocks.stream()
                .map(block -> new PackContents.Entry(block.info(), block.frame().number()))
                .toList();
        Bytes table = PackContents.encode(written, entries, roots);
        out.append(table);
        return size + table.length();
    }

    /** Gives back the buffers of a pack that will not be finished. */
    public void discard() {
        filling.values().forEach(FrameDraft::release);
        closed.forEach(FrameDraft::release);
    }

    private void close(Lane lane) {
        FrameDraft frame = requireNonNull(filling.remove(lane));
        closed.add(frame);
        frame.close(lane != Lane.DELTAS);
    }

    private void writeFrames(int maxLeftInFlight) throws IOException {
        while (!closed.isEmpty()
                && (closed.size() > maxLeftInFlight || closed.getFirst().isReady())) {
            FrameDraft draft = closed.getFirst();
            Bytes stored = draft.awaitStored();
            out.append(stored);
            PackFrame frame = new PackFrame(readBack, tools.codec(), size, stored.length(), draft.length());
            closed.removeFirst().markWritten(frame, written.size());
            written.add(frame);
            size += stored.length();
        }
    }
}
