package io.onefold.core.internal.parity;

import io.onefold.core.internal.device.Replacement;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** Writes the same pages to every copy of a map. The first is written last, since it says where the table is. */
final class MapWriter {
    private final Id set;
    private final List<Replacement> copies;
    private final byte[] firstPage = new byte[MapCopies.PAGE_BYTES];
    private final byte[] laterPage = new byte[MapCopies.PAGE_BYTES];
    private long offset = MapCopies.HEAD_BYTES;

    MapWriter(Id set, List<Replacement> copies) {
        this.set = set;
        this.copies = copies;
    }

    long offset() {
        return offset;
    }

    void append(Bytes bytes) throws IOException {
        for (ByteBuffer rest = bytes.buffer(); rest.hasRemaining(); ) {
            long number = offset / MapCopies.PAGE_BYTES;
            int start = (int) (offset % MapCopies.PAGE_BYTES);
            int count = Math.min(rest.remaining(), MapCopies.PAGE_BYTES - start);
            rest.get(number == 0 ? firstPage : laterPage, start, count);
            offset += count;
            if (number > 0 && start + count == MapCopies.PAGE_BYTES) {
                writePage(number, Bytes.of(laterPage));
            }
        }
    }

    void finish(Contents contents) throws IOException {
        long tableOffset = offset;
        append(contents.encode());
        int rest = (int) (offset % MapCopies.PAGE_BYTES);
        if (offset > MapCopies.PAGE_BYTES && rest > 0) {
            writePage(offset / MapCopies.PAGE_BYTES, new Bytes(laterPage, 0, rest));
        }
        new ByteSink(firstPage)
                .bytes(new FileHeader(FileHeader.Type.PARITY_MAP, set, set).encode())
                .fixed(tableOffset, Long.BYTES)
                .fixed(offset, Long.BYTES);
        writePage(0, new Bytes(firstPage, 0, (int) Math.min(offset, MapCopies.PAGE_BYTES)));
    }

    void writePage(long number, Bytes page) throws IOException {
        Bytes stored = new ByteSink()
                .bytes(page)
                .i32(Pages.checksum(page, set, 0, number))
                .view();
        for (Replacement copy : copies) {
            copy.write(stored, number * MapCopies.STORED_PAGE_BYTES);
        }
    }
}
