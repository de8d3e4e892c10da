package io.onefold.core.internal.parity;

import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.work.Task;
import io.onefold.core.internal.work.Workers;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fingerprints a file's blocks on all cores, and hands them over in order. */
final class FileScan implements AutoCloseable {
    private static final int BATCH_BYTES = 256 << 10;

    /** Takes the blocks of a file. */
    interface Visitor {
        /** {@code found} is null if the block cannot be read. */
        void visit(long block, @Nullable BlockEntry found) throws IOException;
    }

    private final Geometry geometry;
    private final Workers workers = new Workers();

    FileScan(Geometry geometry) {
        this.geometry = geometry;
    }

    /** Goes through the first {@code sizeBytes}. A block of zeros is not hashed, and is found as {@link BlockEntry#ZEROS}. */
    void run(Path path, long sizeBytes, Visitor visitor) throws IOException {
        long blocks = geometry.blocksIn(sizeBytes);
        int batch = Math.ceilDiv(BATCH_BYTES, geometry.blockBytes());
        Deque<Task<List<@Nullable BlockEntry>>> ahead = new ArrayDeque<>();
        try (ReadFile file = ReadFile.open(path)) {
            long submitted = 0;
            for (long visited = 0; visited < blocks; ) {
                for (; submitted < blocks && ahead.size() < 4 * Workers.CORES; submitted += batch) {
                    long start = submitted * geometry.blockBytes();
                    int length = (int) Math.min((long) batch * geometry.blockBytes(), sizeBytes - start);
                    ahead.add(workers.submit(() -> scan(file, start, length)));
                }
                if (Thread.currentThread().isInterrupted()) {
                    throw new InterruptedIOException("interrupted while reading " + path);
                }
                for (BlockEntry found : ahead.remove().join()) {
                    visitor.visit(visited++, found);
                }
            }
        }
    }

    private List<@Nullable BlockEntry> scan(ReadFile file, long start, int length) throws IOException {
        Bytes all = Bytes.of(new byte[length]);
        boolean isRead = file.fill(all, start);
        List<@Nullable BlockEntry> entries = new ArrayList<>();
        for (int offset = 0; offset < length; offset += geometry.blockBytes()) {
            Bytes block = all.slice(offset, Math.min(geometry.blockBytes(), length - offset));
            // One bad sector costs only its own block.
            if (isRead || file.fill(block, start + offset)) {
                entries.add(block.isAllZero() ? BlockEntry.ZEROS : BlockEntry.of(block));
            } else {
                entries.add(null);
            }
        }
        return entries;
    }

    /** A fingerprint for every block that could be read, that of zeros too. */
    static BlockEntry hashed(BlockEntry found, int length) {
        return found.fingerprint() == null ? BlockEntry.of(Bytes.of(new byte[length])) : found;
    }

    @Override
    public void close() {
        workers.close();
    }
}
