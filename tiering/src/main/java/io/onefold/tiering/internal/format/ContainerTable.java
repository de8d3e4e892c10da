package io.onefold.tiering.internal.format;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.ForeignFileException;
import io.onefold.core.internal.crypto.Seal;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.StoredBlock;
import java.io.IOException;
import java.util.List;

/** A container's table of contents, and the way from its frames to its blocks. */
public final class ContainerTable {
    /** Enough for the table of a container of blocks of the usual size. */
    private static final int USUAL_TAIL_BYTES = 32 << 10;

    private static final int MAX_TABLE_BYTES = 2 << 20;

    /** {@code length} and {@code crc} are of the bytes in the container. */
    record Frame(int blocks, int length, boolean compressed, int crc) {
        static final Coding<Frame> CODING = new Coding<>(
                (frame, sink) -> sink.varint(frame.blocks)
                        .varint(frame.length)
                        .u8(frame.compressed ? 1 : 0)
                        .i32(frame.crc),
                source -> new Frame(
                        source.varint(ContainerWriter.MAX_BLOCKS),
                        source.varint(Integer.MAX_VALUE),
                        source.u8() == 1,
                        source.i32()));
    }

    private static final Coding<BlockInfo> BLOCKS = new Coding<>(BlockInfo::writeTo, BlockInfo::readFrom);

    private final Vault vault;
    private final long id;
    private final Seal seal;
    private final List<Frame> frames;
    private final List<BlockInfo> blocks;
    private final long[] frameOffsets;
    private final int[] plainLengths;
    private final int[] frameOfBlock;
    private final int[] offsetInFrame;

    private ContainerTable(Vault vault, long id, Bytes stored) throws IOException {
        this.vault = vault;
        this.id = id;
        ByteSource source = vault.unpack(Ids.containerName(id), stored);
        seal = vault.seal(Ids.containerName(id), source.bytes(vault.keys().saltBytes()));
        frames = Frame.CODING.readAll(source);
        blocks = BLOCKS.readAll(source);
        frameOffsets = new long[frames.size() + 1];
        plainLengths = new int[frames.size()];
        frameOfBlock = new int[blocks.size()];
        offsetInFrame = new int[blocks.size()];
        frameOffsets[0] = FileHeader.BYTES;
        for (int frame = 0, block = 0; frame < frames.size(); frame++) {
            frameOffsets[frame + 1] = frameOffsets[frame] + frames.get(frame).length;
            for (int left = frames.get(frame).blocks; left > 0; left--, block++) {
                frameOfBlock[block] = frame;
                offsetInFrame[block] = plainLengths[frame];
                plainLengths[frame] += blocks.get(block).storedLength();
            }
        }
    }

    static Bytes encode(Bytes salt, List<Frame> frames, List<BlockInfo> blocks) {
        return BLOCKS.writeAll(blocks, Frame.CODING.writeAll(frames, new ByteSink().bytes(salt)))
                .view();
    }

    /** Downloads the table alone. */
    public static ContainerTable fetch(Vault vault, long id) throws IOException {
        Bytes tail = vault.cloud().tail(Ids.containerName(id), USUAL_TAIL_BYTES);
        int needed = lengthIn(vault, id, tail) + Integer.BYTES;
        return in(vault, id, needed <= tail.length() ? tail : vault.cloud().tail(Ids.containerName(id), needed));
    }

    /** Finds it in a container, or in its end. */
    public static ContainerTable in(Vault vault, long id, Bytes end) throws IOException {
        int length = lengthIn(vault, id, end);
        int start = end.length() - Integer.BYTES - length;
        if (start < 0) {
            throw damaged(vault, id, "it is cut short");
        }
        try {
            return new ContainerTable(vault, id, end.slice(start, length));
        } catch (CorruptDataException | ForeignFileException e) {
            throw damaged(vault, id, "its table cannot be read");
        }
    }

    private static int lengthIn(Vault vault, long id, Bytes end) throws DamagedContainerException {
        int length = end.length() < Integer.BYTES
                ? -1
                : end.slice(end.length() - Integer.BYTES, Integer.BYTES)
                        .buffer()
                        .getInt();
        if (length < 0 || length > MAX_TABLE_BYTES) {
            throw damaged(vault, id, "its table cannot be found");
        }
        return length;
    }

    public static DamagedContainerException damaged(Vault vault, long id, String why) {
        return new DamagedContainerException(
                id, "container " + vault.cloud().describe(Ids.containerName(id)) + " is damaged: " + why);
    }

    public long id() {
        return id;
    }

    public List<BlockInfo> blocks() {
        return blocks;
    }

    /** The block with that ordinal, which must be the one that is looked for. */
    public BlockInfo block(int ordinal, Address address) throws DamagedContainerException {
        if (ordinal >= blocks.size() || !blocks.get(ordinal).address().equals(address)) {
            throw damaged(vault, id, "it does not have block " + address);
        }
        return blocks.get(ordinal);
    }

    public int frames() {
        return frames.size();
    }

    public int frameOf(int ordinal) {
        return frameOfBlock[ordinal];
    }

    /** Where a frame starts, and so where the one before it ends. */
    public long offsetOf(int frame) {
        return frameOffsets[frame];
    }

    /** Finds a frame in the bytes that were downloaded from {@code offset} on, and checks it. */
    public Bytes cutOut(int frame, Bytes range, long offset) throws DamagedContainerException {
        int start = Math.toIntExact(frameOffsets[frame] - offset);
        int length = frames.get(frame).length;
        if (start + length > range.length() || range.slice(start, length).crc32c() != frames.get(frame).crc) {
            throw damaged(vault, id, "the frame at byte " + frameOffsets[frame] + " does not match its checksum");
        }
        return range.slice(start, length);
    }

    /** Like {@link #cutOut}, and gives what its blocks were stored as. */
    public Bytes open(int frame, Bytes range, long offset) throws DamagedContainerException {
        Bytes sealed = cutOut(frame, range, offset);
        try {
            Bytes stored = seal.open(Seal.label(frame), sealed);
            return frames.get(frame).compressed ? vault.codec().decompress(stored, plainLengths[frame]) : stored.copy();
        } catch (CorruptDataException e) {
            throw damaged(vault, id, String.valueOf(e.getMessage()));
        }
    }

    /** A block in its opened frame. */
    public StoredBlock blockIn(Bytes frame, int ordinal) {
        return new StoredBlock(
                blocks.get(ordinal),
                frame.slice(offsetInFrame[ordinal], blocks.get(ordinal).storedLength()));
    }
}
