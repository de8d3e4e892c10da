package io.onefold.core.internal.segment;

import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import java.io.Closeable;
import java.io.IOException;

/** Appends records to a new segment's file. One thread at a time uses it. */
final class SegmentWriter implements Closeable {
    private final Device device;
    private final Id store;
    private final Segment segment = new Segment(Id.random());
    private final Device.OutputFile file;
    private boolean hasFailedTail;

    SegmentWriter(Device device, Id store) throws IOException {
        this.device = device;
        this.store = store;
        file = device.create(segment.fileName());
    }

    Segment segment() {
        return segment;
    }

    /** Syncs a record, and adds a copy of it to the segment in memory. */
    void append(SegmentRecord record) throws IOException {
        cutFailedTail();
        long start = segment.fileBytes();
        long position = Math.max(start, FileHeader.BYTES);
        Bytes encoded = record.encode(segment.id(), position);
        hasFailedTail = true;
        try {
            if (start == 0) {
                file.append(new FileHeader(FileHeader.Type.SEGMENT, store, segment.id()).encode());
                // Synced apart from the first record, so that a bad header before a good record always means damage.
                file.sync();
                device.sync(Segment.DIRECTORY);
            }
            file.append(encoded);
            file.sync();
        } catch (IOException e) {
            try {
                cutFailedTail();
            } catch (IOException again) {
                e.addSuppressed(again);
            }
            throw e;
        }
        hasFailedTail = false;
        segment.add(record, position + encoded.length());
    }

    /** A failed record may still be on disk, whole. Were it found after later commits, it would rewrite their past. */
    private void cutFailedTail() throws IOException {
        if (hasFailedTail) {
            file.truncate(segment.fileBytes());
            file.sync();
            hasFailedTail = false;
        }
    }

    @Override
    public void close() throws IOException {
        try (file) {
            cutFailedTail();
        }
    }
}
