package io.onefold.core.internal.segment;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.crypto.Seal;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.RootRecord;
import io.onefold.core.internal.model.StoredBlock;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one sync made durable. */
record SegmentRecord(List<StoredBlock> blocks, List<RootRecord> roots) {
    static final int HEAD_BYTES = 12;

    /** The head's checksum covers the segment's id and the position, so stored data never passes for a record. */
    Bytes encode(Id segment, long position, Seal seal) {
        int estimate =
                blocks.stream().mapToInt(block -> block.bytes().length() + 96).sum() + 128 * roots.size();
        ByteSink sink = new ByteSink(new byte[HEAD_BYTES + estimate]).bytes(Bytes.zerosUpTo(HEAD_BYTES));
        sink.varint(blocks.size());
        for (StoredBlock block : blocks) {
            block.info().writeTo(sink);
            sink.bytes(block.bytes());
        }
        RootRecord.writeAll(roots, sink);
        Bytes payload = seal.close(Seal.label(position), sink.view().slice(HEAD_BYTES, sink.size() - HEAD_BYTES));
        Bytes encoded = seal.overheadBytes() == 0
                ? sink.view()
                : new ByteSink()
                        .bytes(Bytes.zerosUpTo(HEAD_BYTES))
                        .bytes(payload)
                        .view();
        int crc = payload.crc32c();
        encoded.buffer().putInt(payload.length()).putInt(crc).putInt(headCrc(segment, position, payload.length(), crc));
        return encoded;
    }

    /** The payload, still sealed, of the intact record that starts at {@code position}, or null. */
    static @Nullable Bytes payloadAt(Id segment, Bytes file, int position) {
        int room = file.length() - position - HEAD_BYTES;
        if (room <= 0) {
            return null;
        }
        ByteBuffer head = file.slice(position, HEAD_BYTES).buffer();
        int length = head.getInt();
        int crc = head.getInt();
        if (length <= 0 || length > room || head.getInt() != headCrc(segment, position, length, crc)) {
            return null;
        }
        Bytes payload = file.slice(position + HEAD_BYTES, length);
        return payload.crc32c() == crc ? payload : null;
    }

    /** Its blocks are views of {@code payload}. */
    static SegmentRecord decode(Bytes payload) throws CorruptDataException {
        ByteSource source = new ByteSource(payload);
        List<StoredBlock> blocks = new ArrayList<>();
        for (int left = source.count(); left > 0; left--) {
            BlockInfo info = BlockInfo.readFrom(source);
            blocks.add(new StoredBlock(info, source.bytes(info.storedLength())));
        }
        return new SegmentRecord(blocks, RootRecord.readAll(source));
    }

    private static int headCrc(Id segment, long position, int length, int crc) {
        return new ByteSink()
                .id(segment)
                .fixed(position, Long.BYTES)
                .i32(length)
                .i32(crc)
                .view()
                .crc32c();
    }
}
