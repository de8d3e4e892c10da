package io.onefold.core.internal.pack;

import io.onefold.core.Block;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.compress.Codec;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.crypto.Seal;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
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

    private static final long TABLE_LABEL = -1;

    private final PackStyle style;
    private final Bytes table;
    private final List<PackFrame> frames = new ArrayList<>();
    private final int[] entryStarts;
    private final int[] offsetsInFrame;
    private final int rootsStart;

    /** A block's line in the table. */
    record Entry(BlockInfo info, int frame) {}

    /** The table, its length, and the salt of the pack's key. Frames are numbered in the order in which they lie. */
    static Bytes encode(
            PackStyle style,
            List<PackFrame> frames,
            List<Entry> entries,
            List<RootRecord> roots,
            Seal seal,
            Bytes salt) {
        ByteSink sink = new ByteSink().u8(style.code()).varint(frames.size());
        frames.forEach(frame -> sink.varint(frame.storedLength()).varint(frame.length()));
        sink.varint(entries.size());
        entries.forEach(entry -> entry.info().writeTo(sink.varint(entry.frame())));
        RootRecord.writeAll(roots, sink);
        Bytes sealed = seal.close(Seal.label(TABLE_LABEL), sink.checksum().view());
        return new ByteSink().bytes(sealed).i32(sealed.length()).bytes(salt).view();
    }

    public static PackContents read(PackSource source, Keyring keys, Codec codec) throws IOException {
        long footerStart = source.size() - Integer.BYTES - keys.saltBytes();
        ByteSource footer = new ByteSource(source.read(footerStart, Integer.BYTES + keys.saltBytes()));
        int tableBytes = footer.i32();
        if (tableBytes < 0 || tableBytes > Math.min(MAX_TABLE_BYTES, footerStart)) {
            throw new CorruptDataException(source.name() + " is damaged: its end is overwritten");
        }
        Seal seal = keys.fileSeal(source.id(), footer.bytes(keys.saltBytes()));
        long tableStart = footerStart - tableBytes;
        return new PackContents(
                source,
                codec,
                seal,
                seal.open(Seal.label(TABLE_LABEL), source.read(tableStart, tableBytes)),
                tableStart);
    }

    private PackContents(PackSource pack, Codec codec, Seal seal, Bytes checkedTable, long tableStart)
            throws CorruptDataException {
        ByteSource source = ByteSource.checked(checkedTable, "the table of contents of " + pack.name());
        table = checkedTable.slice(0, source.remaining());
        style = PackStyle.of(source.u8());
        long position = 0;
        for (int left = source.count(); left > 0; left--) {
            int storedLength = source.varint(MAX_FRAME_BYTES);
            frames.add(new PackFrame(
                    pack, codec, seal, frames.size(), position, storedLength, source.varint(MAX_FRAME_BYTES)));
            position += storedLength + seal.overheadBytes();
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

    public PackStyle style() {
        return style;
    }

    public List<BlockInfo> blocks() throws CorruptDataException {
        List<BlockInfo> blocks = new ArrayList<>(blockCount());
        for (int start : entryStarts) {
            blocks.add(readEntry(from(start)).info());
        }
        return blocks;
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
