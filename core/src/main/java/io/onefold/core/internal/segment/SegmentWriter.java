package io.onefold.core.internal.segment;

import io.onefold.core.internal.crypto.Seal;
import io.onefold.core.internal.folders.Folder;
import io.onefold.core.internal.folders.MirroredFile;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import java.io.Closeable;
import java.io.IOException;

/** Appends records to a new segment's file. One thread at a time uses it. */
final class SegmentWriter implements Closeable {
    private final Segment segment;
    private final MirroredFile file;
    private final Bytes header;
    private final Seal seal;
    private boolean hasFailedTail;

    SegmentWriter(Id id, MirroredFile file, Bytes header, Seal seal) {
        this.file = file;
        this.header = header;
        this.seal = seal;
        segment = new Segment(id, () -> !file.isImpaired());
    }

    Segment segment() {
        return segment;
    }

    /** Syncs a record and adds it to the segment in memory, or returns false if a folder has failed and it needs another segment. */
    boolean append(SegmentRecord record) throws IOException {
        cutFailedTail();
        long start = segment.fileBytes();
        long position = Math.max(start, header.length());
        Bytes encoded = record.encode(segment.id(), position, seal);
        hasFailedTail = true;
        try {
            if (start == 0) {
                file.append(header);
                // Before any record, so that recovery knows of the segment whichever mirror it is missing.
                file.sync();
                file.syncDirectory(Folder.SEGMENTS);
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
        if (file.isImpaired()) {
            cutFailedTail();
            return false;
        }
        hasFailedTail = false;
        segment.add(record, position + encoded.length());
        return true;
    }

    /** A failed record may still be on disk, whole. Were it found after later commits, it would rewrite their past. */
    void cutFailedTail() throws IOException {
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
