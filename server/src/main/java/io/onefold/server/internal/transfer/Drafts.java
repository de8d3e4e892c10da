package io.onefold.server.internal.transfer;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** The temporary files of a restore. Each is written beside its final name, and gets that name only when it is whole. */
public final class Drafts {
    private final Set<Path> unfinished = ConcurrentHashMap.newKeySet();

    /** Creating a draft holds the read lock, so none can appear once {@link #abandon} has the write lock. */
    private final ReentrantReadWriteLock creation = new ReentrantReadWriteLock();

    private volatile boolean abandoned;

    interface Step {
        void on(Path draft) throws IOException;
    }

    /** Replaces {@code destination} with what {@code create} makes and {@code fill} completes, or leaves it alone. */
    void replace(Path destination, Step create, Step fill) throws IOException {
        long random = ThreadLocalRandom.current().nextLong();
        Path draft = destination.resolveSibling(".onefold-" + HexFormat.of().toHexDigits(random) + ".tmp");
        creation.readLock().lock();
        try {
            if (abandoned) {
                throw new InterruptedIOException("interrupted");
            }
            create.on(draft);
            unfinished.add(draft);
        } catch (AccessDeniedException e) {
            throw new AccessDeniedException(
                    String.valueOf(destination.toAbsolutePath().getParent()));
        } finally {
            creation.readLock().unlock();
        }
        try {
            fill.on(draft);
            Files.move(draft, destination, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | RuntimeException | Error e) {
            draft.toFile().delete();
            if (abandoned) {
                throw new InterruptedIOException("interrupted");
            }
            throw e;
        } finally {
            unfinished.remove(draft);
        }
    }

    /** Deletes the unfinished drafts and refuses new ones, since the process is about to end. */
    public void abandon() {
        creation.writeLock().lock();
        try {
            abandoned = true;
            unfinished.forEach(draft -> draft.toFile().delete());
        } finally {
            creation.writeLock().unlock();
        }
    }
}
