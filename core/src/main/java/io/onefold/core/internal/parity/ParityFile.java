package io.onefold.core.internal.parity;

import io.onefold.core.internal.device.Replacement;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The layout of one of the M parity files: a header, and a page for each stripe of each group in turn. */
record ParityFile(Id set, int index, int blockBytes) {
    Bytes header() {
        return new FileHeader(FileHeader.Type.PARITY, set, new Id(0, index)).encode();
    }

    int pageBytes() {
        return blockBytes + Pages.CHECKSUM_BYTES;
    }

    long offsetOf(long stripe) {
        return FileHeader.BYTES + stripe * pageBytes();
    }

    /** Writes consecutive stripes' blocks. */
    void write(Replacement file, long firstStripe, Bytes blocks) throws IOException {
        int count = blocks.length() / blockBytes;
        ByteSink pages = new ByteSink(new byte[count * pageBytes()]);
        for (int i = 0; i < count; i++) {
            Bytes block = blocks.slice(i * blockBytes, blockBytes);
            pages.bytes(block).i32(Pages.checksum(block, set, index + 1, firstStripe + i));
        }
        file.write(pages.view(), offsetOf(firstStripe));
    }

    /** Null if the block is damaged or gone. */
    @Nullable
    Bytes read(ReadFile file, long stripe) throws IOException {
        return Pages.open(file.read(offsetOf(stripe), pageBytes()), set, index + 1, stripe);
    }
}
