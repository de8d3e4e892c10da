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
 * is a header, its cell of each stripe followed by a checksum, and a footer with the pack's length.
 */
public record Shape(Id pack, boolean metadata, Erasure code, int cellBytes, long length) {
    static final int HEADER_BYTES = FileHeader.BYTES + 11;
    static final int CHECKSUM_BYTES = Integer.BYTES;
    private static final int FOOTER_BYTES = Long.BYTES + CHECKSUM_BYTES;

    /** What one file says about itself. */
    record Fragment(Shape shape, int index) {}

    Shape withLength(long bytes) {
        return new Shape(pack, metadata, code, cellBytes, bytes);
    }

    int stripeBytes() {
        return code.data() * cellBytes;
    }

    int stripes() {
        return Math.toIntExact(Math.ceilDiv(length, stripeBytes()));
    }

    int cellLength(int stripe) {
        return (int) Math.min(cellBytes, Math.ceilDiv(length - (long) stripe * stripeBytes(), code.data()));
    }

    long cellPosition(int stripe) {
        return HEADER_BYTES + (long) stripe * (cellBytes + CHECKSUM_BYTES);
    }

    long cellEnd(int stripe) {
        return cellPosition(stripe) + cellLength(stripe) + CHECKSUM_BYTES;
    }

    /** The size of all the fragments together. */
    public long diskBytes() {
        return code.fragments() * fragmentBytes();
    }

    private long fragmentBytes() {
        return (length == 0 ? HEADER_BYTES : cellEnd(stripes() - 1)) + FOOTER_BYTES;
    }

    /** It covers the cell's place too, so a cell of another pack, fragment or stripe does not pass. */
    private int checksum(int index, int stripe, Bytes cell) {
        CRC32C crc = new CRC32C();
        crc.update(new ByteSink().id(pack).u8(index).i32(stripe).view().buffer());
        crc.update(cell.buffer());
        return (int) crc.getValue();
    }

    /** Puts the checksum after the cell, which starts {@code array}, and returns both. */
    Bytes withChecksum(int index, int stripe, byte[] array) {
        int size = cellLength(stripe);
        ByteBuffer.wrap(array).putInt(size, checksum(index, stripe, new Bytes(array, 0, size)));
        return new Bytes(array, 0, size + CHECKSUM_BYTES);
    }

    /** The cell at the start of {@code stored}, or null if its checksum does not match. */
    @Nullable
    Bytes checkedCell(int index, int stripe, Bytes stored) {
        Bytes cell = stored.slice(0, cellLength(stripe));
        return stored.slice(cell.length(), CHECKSUM_BYTES).buffer().getInt() == checksum(index, stripe, cell)
                ? cell
                : null;
    }

    Bytes header(Id store, int index) {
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

    Bytes footer() {
        return new ByteSink().fixed(length, Long.BYTES).checksum().view();
    }

    /** Reads a fragment's header and footer, and checks that it is this store's, of that pack, and as long as it should be. */
    static Fragment read(Device device, String name, Id store, Id pack) throws IOException {
        String path = device.describe(name);
        long size = device.size(name);
        if (size < HEADER_BYTES + FOOTER_BYTES) {
            throw new CorruptDataException(path + " is cut short");
        }
        Bytes start = device.read(name, 0, HEADER_BYTES);
        FileHeader header = FileHeader.decode(start, path);
        header.requireIdentity(store, pack, path);
        ByteSource source = ByteSource.checked(
                start.slice(FileHeader.BYTES, HEADER_BYTES - FileHeader.BYTES), "the header of " + path);
        Erasure code = new Erasure(source.u8(), source.u8());
        int index = source.u8();
        long length = ByteSource.checked(device.read(name, size - FOOTER_BYTES, FOOTER_BYTES), "the end of " + path)
                .fixed(Long.BYTES);
        Shape shape = new Shape(pack, header.type() != FileHeader.Type.DATA_PACK, code, source.i32(), length);
        if (shape.fragmentBytes() != size) {
            throw new CorruptDataException(
                    path + " is damaged: it has " + size + " bytes, not " + shape.fragmentBytes());
        }
        return new Fragment(shape, index);
    }
}
