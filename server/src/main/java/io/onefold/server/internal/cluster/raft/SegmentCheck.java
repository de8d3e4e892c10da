package io.onefold.server.internal.cluster.raft;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;

/**
 * Tells a write that a crash cut short from damage, which to Ratis are both reasons not to start. Segments are preallocated
 * with zeros, so, as in etcd, a bad entry counts as torn if part of it is still blank.
 */
final class SegmentCheck {
    private static final int HEADER_BYTES = 8;
    private static final int SECTOR_BYTES = 512;
    /** The protobuf tags of an entry's first two fields. */
    private static final int TERM_TAG = 0x08;

    private static final int INDEX_TAG = 0x10;

    private final Bytes file;
    /** From here on there are only zeros. */
    private final int written;

    private SegmentCheck(byte[] bytes) {
        int end = bytes.length;
        while (end > 0 && bytes[end - 1] == 0) {
            end--;
        }
        this.file = Bytes.of(bytes);
        this.written = end;
    }

    /** Cuts a torn end off the segment that was being written. */
    static void mend(Path path, boolean wasOpen) throws IOException {
        SegmentCheck check = new SegmentCheck(Files.readAllBytes(path));
        int at = HEADER_BYTES;
        while (at < check.written && check.isIntact(at)) {
            at = (int) check.end(at);
        }
        if (at >= check.written) {
            return;
        }
        if (!wasOpen || !check.isTorn(at)) {
            throw new CorruptDataException("The cluster's log is damaged, at byte " + at + " of " + path);
        }
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
            channel.truncate(at);
        }
    }

    private boolean isTorn(int at) {
        long end = end(at);
        for (int from = at; from < Math.min(end, written); ) {
            int to = Math.min((from / SECTOR_BYTES + 1) * SECTOR_BYTES, written);
            if (file.slice(from, to - from).isAllZero()) {
                return true;
            }
            from = to;
        }
        // A damaged length may reach into the zeros too, but then over whole entries.
        return end > written
                && !lacksOnlyItsLength(at)
                && IntStream.range(at + 1, written).noneMatch(this::beginsEntry);
    }

    private boolean lacksOnlyItsLength(int at) {
        int body = afterVarint(at);
        int length = written - body - Integer.BYTES;
        return length > 0
                && new ByteSink()
                        .varint(length)
                        .bytes(file.slice(body, written - body))
                        .view()
                        .endsInOwnChecksum();
    }

    private boolean beginsEntry(int at) {
        byte[] bytes = file.array();
        int body = afterVarint(at);
        int index = afterVarint(body + 1);
        return index < written && bytes[body] == TERM_TAG && bytes[index] == INDEX_TAG && isIntact(at);
    }

    private boolean isIntact(int at) {
        long end = end(at);
        return file.array()[at] != 0
                && end <= file.length()
                && file.slice(at, (int) end - at).endsInOwnChecksum();
    }

    /** An entry is a length, that many bytes and a checksum. */
    private long end(int at) {
        int body = Math.min(afterVarint(at), file.length());
        long length = 0;
        for (int i = body - 1; i >= at; i--) {
            length = length << 7 | (file.array()[i] & 0x7f);
        }
        return body + length + Integer.BYTES;
    }

    private int afterVarint(int at) {
        int last = at;
        while (last < Math.min(at + 4, file.length()) && file.array()[last] < 0) {
            last++;
        }
        return last + 1;
    }
}
