package io.onefold.core.internal.pack;

import static java.util.Objects.requireNonNull;

import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.crypto.Seal;
import io.onefold.core.internal.format.Bytes;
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

    public static final int FULL_BLOCKS = 8192;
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
    private final PackSink out;
    private final PackStyle style;
    private final Bytes salt;
    private final Seal seal;
    private final Map<Lane, FrameDraft> filling = new EnumMap<>(Lane.class);
    private final Deque<FrameDraft> closed = new ArrayDeque<>();
    private final List<PackFrame> written = new ArrayList<>();
    private final List<Added> blocks = new ArrayList<>();
    private long size;

    /** {@code readBack} must see what is appended to {@code out}. */
    public PackEncoder(PackTools tools, Keyring keys, PackStyle style, PackSink out, PackSource readBack) {
        this.tools = tools;
        this.style = style;
        this.out = out;
        this.readBack = readBack;
        salt = keys.newSalt();
        seal = keys.fileSeal(readBack.id(), salt);
    }

    public void add(StoredBlock block) throws IOException {
        BlockInfo info = block.info();
        Lane lane = info.base() != null ? Lane.DELTAS : info.kind() == BlockKind.BLOB_NODE ? Lane.NODES : Lane.CONTENT;
        FrameDraft frame = filling.computeIfAbsent(lane, unused -> new FrameDraft(tools, lane == Lane.CONTENT));
        blocks.add(new Added(info, frame, frame.add(block.bytes())));
        if (frame.length() >= style.frameBytes()) {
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
        return size >= tools.packBytes() || blocks.size() >= FULL_BLOCKS;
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
        Bytes table = PackContents.encode(style, written, entries, roots, seal, salt);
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
        frame.close(lane != Lane.DELTAS, seal, written.size() + closed.size() - 1);
    }

    private void writeFrames(int maxLeftInFlight) throws IOException {
        while (!closed.isEmpty()
                && (closed.size() > maxLeftInFlight || closed.getFirst().isReady())) {
            FrameDraft draft = closed.getFirst();
            Bytes stored = draft.awaitStored();
            out.append(stored);
            PackFrame frame = new PackFrame(
                    readBack,
                    tools.codec(),
                    seal,
                    draft.number(),
                    size,
                    stored.length() - seal.overheadBytes(),
                    draft.length());
            closed.removeFirst().markWritten(frame);
            written.add(frame);
            size += stored.length();
        }
    }
}
