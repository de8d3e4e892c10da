package io.onefold.core.internal.pack;

import io.onefold.core.Block;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.compress.Codec;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.RootRecord;
import io.onefold.core.internal.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A pack's table of contents. The blocks' entries stay encoded until asked for, so that many tables fit in a cache. */
public final class PackContents {
    private static final int MAX_TABLE_BYTES = 64 << 20;
    private static final int MAX_FRAME_BYTES = 2 * Block.MAX_BYTES;

    private final Bytes table;
    private final List<PackFrame> frames = new ArrayList<>();
    private final int[] entryStarts;
    private final int[] offsetsInFrame;
    private final int rootsStart;

    /** A block's line in the table. */
    record Entry(BlockInfo info, int frame) {}

    /** The table, and after it the footer that says how long it is. Frames are numbered in the order in which they lie. */
    static Bytes encode(List<PackFrame> frames, List<Entry> entries, List<RootRecord> roots) {
        ByteSink sink = new ByteSink().varint(frames.size());
        frames.forEach(frame -> sink.varint(frame.storedLength()).varint(frame.length()));
        sink.varint(entries.size());
        entries.forEach(entry -> entry.info().writeTo(sink.varint(entry.frame())));
        RootRecord.writeAll(roots, sink);
        sink.checksum();
        return sink.i32(sink.size()).view();
    }

    /** Reads a pack's header, and checks that it is this store's pack of that name. */
    public static FileHeader readHeader(PackSource source, Id store) throws IOException {
        FileHeader header = FileHeader.decode(source.read(0, FileHeader.BYTES), source.name());
        header.requireIdentity(store, source.id(), source.name());
        return header;
    }

    public static PackContents read(PackSource source, Id store, Codec codec) throws IOException {
        readHeader(source, store);
        long footer = source.size() - Integer.BYTES;
        int tableBytes = source.read(footer, Integer.BYTES).buffer().getInt();
        if (tableBytes < 0 || tableBytes > Math.min(MAX_TABLE_BYTES, footer - FileHeader.BYTES)) {
            throw new CorruptDataException(source.name() + " is damaged: it is cut short, or its end is overwritten");
        }
        return new PackContents(source, codec, source.read(footer - tableBytes, tableBytes), footer - tableBytes);
    }

    private PackContents(PackSource pack, Codec codec, Bytes checkedTable, long tableStart)
            throws CorruptDataException {
        ByteSource source = ByteSource.checked(checkedTable, "the table of contents of " + pack.name());
        table = checkedTable.slice(0, source.remaining());
        long position = FileHeader.BYTES;
        for (int left = source.count(); left > 0; left--) {
            int storedLength = source.varint(MAX_FRAME_BYTES);
            frames.add(new PackFrame(pack, codec, position, storedLength, source.varint(MAX_FRAME_BYTES)));
            position += storedLength;
        }
        entryStarts = new int[source.count()];
        offsetsInFrame = new int[entryStarts.length];
        int[] filled = new int[frames.size()];
        for (int ordinal = 0; ordinal < entryStarts.length; ordinal++) {
            entryStarts[ordinal] = table.length() - source.remaining();
            Entry entry = readEntry(source);
            offsetsInFrame[ordinal] = filled[entry.frame()];
            filled[entry.frame()] += entry.info().storedLength();
        }
        rootsStart = table.length() - source.remaining();
        if (position != tableStart
                || !Arrays.equals(
                        filled, frames.stream().mapToInt(PackFrame::length).toArray())) {
            throw new CorruptDataException(pack.name() + " is damaged: its frames do not add up to its size");
        }
    }

    public int blockCount() {
        return entryStarts.length;
    }

    public Location locate(int ordinal) throws CorruptDataException {
        Entry entry = readEntry(from(entryStarts[ordinal]));
        return new Location(entry.info(), frames.get(entry.frame()), offsetsInFrame[ordinal]);
    }

    public List<RootRecord> roots() throws CorruptDataException {
        return RootRecord.readAll(from(rootsStart));
    }

    public int memoryBytes() {
        return 256 + table.length() + 48 * frames.size() + 2 * Integer.BYTES * entryStarts.length;
    }

    private Entry readEntry(ByteSource source) throws CorruptDataException {
        int frame = source.varint(frames.size() - 1);
        return new Entry(BlockInfo.readFrom(source), frame);
    }

    private ByteSource from(int start) {
        return new ByteSource(table.slice(start, table.length() - start));
    }
}
