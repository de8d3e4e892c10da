package io.onefold.core.internal.device;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.onefold.core.StoreLockedException;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Holds a folder for one process, and tells any other which one that is. The system frees it when the process dies. */
final class StoreLock implements Closeable {

    /** On POSIX systems, closing any descriptor of a file frees its lock; so a second opener here must not open it. */
    private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

    /** Windows will not let others read a locked range, so the lock is on a byte far past the text. */
    private static final long LOCKED_BYTE = 1L << 40;

    private static final int TEXT_BYTES = 64;

    private final Path folder;
    private final RandomAccessFile file;

    private StoreLock(Path folder, RandomAccessFile file) {
        this.folder = folder;
        this.file = file;
    }

    static StoreLock acquire(Path directory) throws IOException {
        Path folder = directory.toRealPath();
        long pid = ProcessHandle.current().pid();
        if (!HELD_HERE.add(folder)) {
            throw new StoreLockedException(
                    "the store in " + directory + " is already open in this process (" + pid + ")");
        }
        RandomAccessFile file = null;
        try {
            file = new RandomAccessFile(folder.resolve(Device.LOCK_FILE).toFile(), "rw");
            if (file.getChannel().tryLock(LOCKED_BYTE, 1, false) == null) {
                String holder = Objects.requireNonNullElse(file.readLine(), "another process")
                        .strip();
                throw new StoreLockedException(
                        "the store in " + directory + " is held by " + holder + ": stop that, or wait for it to end");
            }
            // Always the same length and in place, which works on a full disk.
            String holder = "process " + pid;
            file.write((holder + " ".repeat(TEXT_BYTES - 1 - holder.length()) + "\n").getBytes(US_ASCII));
            return new StoreLock(folder, file);
        } catch (IOException | RuntimeException e) {
            if (file != null) {
                file.close();
            }
            HELD_HERE.remove(folder);
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        try {
            file.close();
        } finally {
            HELD_HERE.remove(folder);
        }
    }
}
