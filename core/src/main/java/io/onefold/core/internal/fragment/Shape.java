package io.onefold.core.internal.fragment;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * How a pack lies in its fragments. It is cut into stripes of K cells, and the last stripe into K shorter ones. A fragment
 * is a header, its cell of each stripe followed by a checksum, and a footer with the pack's length. Metadata that has no
 * parity is {@linkplain #isDoubled doubled}.
 */
public record Shape(Id pack, boolean metadata, Erasure code, int cellBytes, long length) {
    static final int HEADER_BYTES = FileHeader.BYTES + 11;
    public static final int CHECKSUM_BYTES = Integer.BYTES;
    private static final int FOOTER_BYTES = Long.BYTES + CHECKSUM_BYTES;
    private static final int SECTOR_BYTES = 4096;

    /** What one file says about itself. */
    public record Fragment(Shape shape, int index) {}

    public Shape withLength(long bytes) {
        return new Shape(pack, metadata, code, cellBytes, bytes);
    }

    public int stripeBytes() {
        return code.data() * cellBytes;
    }

    public int stripes() {
        return Math.toIntExact(Math.ceilDiv(length, stripeBytes()));
    }

    public int cellLength(int stripe) {
        return (int) Math.min(cellBytes, Math.ceilDiv(length - (long) stripe * stripeBytes(), code.data()));
    }

    public long cellPosition(int stripe) {
        return HEADER_BYTES + (long) stripe * (cellBytes + CHECKSUM_BYTES);
    }

    public long cellEnd(int stripe) {
        return cellPosition(stripe) + cellLength(stripe) + CHECKSUM_BYTES;
    }

    /** Whether each file holds its fragment twice, in different sectors. One lost block of metadata can lose every object. */
    boolean isDoubled() {
        return metadata && code.parity() == 0;
    }

    /** The size of all the fragments together. */
    public long diskBytes() {
        return code.fragments() * fileBytes();
    }

    private long fileBytes() {
        return isDoubled() ? 2 * fragmentBytes() : fragmentBytes();
    }

    /** The size of a fragment, and so the place of its second image if it has one. */
    public long fragmentBytes() {
        return cellsEnd() + paddingBytes() + FOOTER_BYTES;
    }

    private long cellsEnd() {
        return length == 0 ? HEADER_BYTES : cellEnd(stripes() - 1);
    }

    private int paddingBytes() {
        return isDoubled() ? Math.floorMod(-cellsEnd() - FOOTER_BYTES, SECTOR_BYTES) : 0;
    }

    /** It covers the cell's place too, so a cell of another pack, fragment or stripe does not pass. */
    private int checksum(int index, int stripe, Bytes cell) {
        CRC32C crc = new CRC32C();
        crc.update(new ByteSink().id(pack).u8(index).i32(stripe).view().buffer());
        crc.update(cell.buffer());
        return (int) crc.getValue();
    }

    /** Puts the checksum after the cell, which starts {@code array}, and returns both. */
    public Bytes withChecksum(int index, int stripe, byte[] array) {
        int size = cellLength(stripe);
        ByteBuffer.wrap(array).putInt(size, checksum(index, stripe, new Bytes(array, 0, size)));
        return new Bytes(array, 0, size + CHECKSUM_BYTES);
    }

    /** The cell at the start of {@code stored}, or null if its checksum does not match. */
    public @Nullable Bytes checkedCell(int index, int stripe, Bytes stored) {
        Bytes cell = stored.slice(0, cellLength(stripe));
        return stored.slice(cell.length(), CHECKSUM_BYTES).buffer().getInt() == checksum(index, stripe, cell)
                ? cell
                : null;
    }

    public Bytes header(Id store, int index) {
        FileHeader.Type type = metadata ? FileHeader.Type.METADATA_PACK : FileHeader.Type.DATA_PACK;
        ByteSink code = new ByteSink()
                .u8(this.code.data())
                .u8(this.code.parity())
                .u8(index)
                .i32(cellBytes)
                .checksum();
        return new ByteSink()
                .bytes(new FileHeader(type, store, pack).encode())
                .bytes(code.view())
                .view();
    }

    /** All that follows the cells. */
    public Bytes footer() {
        return new ByteSink()
                .bytes(Bytes.zerosUpTo(paddingBytes()))
                .bytes(new ByteSink().fixed(length, Long.BYTES).checksum().view())
                .view();
    }

    /** Reads a fragment's header and footer, and checks that it is this store's, of that pack, and as long as it should be. */
    public static Fragment read(Device device, String name, Id store, Id pack) throws IOException {
        String path = device.describe(name);
        long size = device.size(name);
        if (size < HEADER_BYTES + FOOTER_BYTES) {
            throw new CorruptDataException(path + " is cut short");
        }
        Fragment start = Images.either(
                size % (2 * SECTOR_BYTES) == 0,
                () -> decodeHeader(device.read(name, 0, HEADER_BYTES), path, store, pack),
                () -> decodeHeader(device.read(name, size / 2, HEADER_BYTES), path, store, pack));
        Shape shape = start.shape()
                .withLength(Images.either(
                        start.shape().isDoubled(),
                        () -> readLength(device, name, size),
                        () -> readLength(device, name, size / 2)));
        if (shape.fileBytes() != size) {
            throw new CorruptDataException(path + " is damaged: it has " + size + " bytes, not " + shape.fileBytes());
        }
        return new Fragment(shape, start.index());
    }

    /** Like {@link #read}, for a fragment in memory that is not doubled. */
    public static Fragment decode(Bytes image, String name, Id store, Id pack) throws IOException {
        if (image.length() < HEADER_BYTES + FOOTER_BYTES) {
            throw new CorruptDataException(name + " is cut short");
        }
        Fragment start = decodeHeader(image, name, store, pack);
        long length = ByteSource.checked(image.slice(image.length() - FOOTER_BYTES, FOOTER_BYTES), "the end of " + name)
                .fixed(Long.BYTES);
        return new Fragment(start.shape().withLength(length), start.index());
    }

    private static Fragment decodeHeader(Bytes start, String path, Id store, Id pack) throws IOException {
        FileHeader header = FileHeader.decode(start, path);
        header.requireIdentity(store, pack, path);
        ByteSource source = ByteSource.checked(
                start.slice(FileHeader.BYTES, HEADER_BYTES - FileHeader.BYTES), "the header of " + path);
        Erasure code = new Erasure(source.u8(), source.u8());
        int index = source.u8();
        return new Fragment(new Shape(pack, header.type() != FileHeader.Type.DATA_PACK, code, source.i32(), 0), index);
    }

    private static long readLength(Device device, String name, long footerEnd) throws IOException {
        return ByteSource.checked(
                        device.read(name, footerEnd - FOOTER_BYTES, FOOTER_BYTES),
                        "the end of " + device.describe(name))
                .fixed(Long.BYTES);
    }
}
