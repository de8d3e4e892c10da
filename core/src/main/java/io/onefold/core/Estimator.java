package io.onefold.core;

import io.onefold.core.internal.estimate.DryRun;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Works out what a new store would keep of some files, and stores nothing. It cuts, matches and compresses as a store
 * does, and reads a file again when it needs one of its blocks as a delta's base. One thread at a time may use it.
 */
public final class Estimator implements AutoCloseable {
    private final DryRun run;

    /**
     * @param deltas as {@link OnefoldBuilder#deltas}
     * @param memoryBytes the heap to use, at least 32 MiB. A GiB remembers about 50 GB of unique data.
     */
    public Estimator(boolean deltas, long memoryBytes) {
        if (memoryBytes < 32 << 20) {
            throw new IllegalArgumentException(
                    "an estimate needs at least 32 MiB of memory, not " + memoryBytes + " bytes");
        }
        run = new DryRun(deltas, memoryBytes);
    }

    /** Takes in a file, as if it were stored after all that came before. */
    public void add(Path file) throws IOException {
        try (InputStream source = Files.newInputStream(file)) {
            run.add(source, Files.isRegularFile(file) ? file : null);
        }
    }

    /** Takes in the rest of a stream, which stays open. It cannot be read again, so its blocks compete for memory. */
    public void add(InputStream source) throws IOException {
        run.add(source, null);
    }

    /** How much has been taken in so far. Any thread may ask, also during an {@code add}. */
    public long givenBytes() {
        return run.givenBytes();
    }

    /** What the store would report now. It has no disk, so no free bytes. */
    public StoreStats stats() throws IOException {
        return run.stats();
    }

    /** Whether some data was forgotten for want of memory, or changed on disk, so that a real store may save more. */
    public boolean isPessimistic() {
        return run.isPessimistic();
    }

    @Override
    public void close() {
        run.close();
    }
}
