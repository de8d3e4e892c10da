package io.onefold.core.internal.index;

import io.onefold.core.OnefoldException;
import io.onefold.core.internal.crypto.Keyring;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the index's work on its database. If that turns out damaged, everyone waits while it is rebuilt, and tries again. */
final class IndexGuard implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(IndexGuard.class);
    private static final int MAX_REBUILD_ATTEMPTS = 3;

    /** Work that may run twice. */
    interface Work<T extends @Nullable Object> {
        T on(Database db) throws IOException;
    }

    /** Like {@link Work}, with no result. */
    interface Change {
        void on(Database db) throws IOException;
    }

    private final IndexSite site;
    private final Keyring keys;
    private final Change refill;
    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    private Database db;
    private volatile int rebuilds;

    /** Why the database must not be used: it is closed, or only half rebuilt. */
    private @Nullable String unusable;

    IndexGuard(IndexSite site, Keyring keys, Change refill) throws IOException {
        this.site = site;
        this.keys = keys;
        this.refill = refill;
        db = sealed(site.open());
    }

    private Database sealed(Database plain) {
        return keys.encrypts() ? new SealedDatabase(plain, keys.indexSeal()) : plain;
    }

    int rebuilds() {
        return rebuilds;
    }

    <T extends @Nullable Object> T get(Work<T> work) throws IOException {
        int before = rebuilds;
        try {
            return once(work);
        } catch (IOException e) {
            if (lock.getReadHoldCount() > 0 || lock.isWriteLockedByCurrentThread() || !rebuild(before, e)) {
                throw e;
            }
            return once(work);
        }
    }

    void run(Change change) throws IOException {
        get(database -> {
            change.on(database);
            return true;
        });
    }

    /** Runs work that must not be repeated, or whose failures are not the index's. No rebuild starts meanwhile. */
    <T extends @Nullable Object> T once(Work<T> work) throws IOException {
        lock.readLock().lock();
        try {
            if (unusable != null) {
                throw new OnefoldException(unusable);
            }
            return work.on(db);
        } finally {
            lock.readLock().unlock();
        }
    }

    boolean rebuild(int before, IOException cause) throws IOException {
        lock.writeLock().lock();
        try {
            if (rebuilds != before) {
                return true;
            }
            if (unusable != null || !site.canReplaceAfter(cause, db)) {
                return false;
            }
            LOG.warn("Rebuilding the index from the packs: {}", cause.getMessage());
            try {
                replace();
            } catch (IOException | RuntimeException | Error e) {
                unusable = "the index could not be rebuilt (" + e.getMessage() + "): open the store again";
                throw e;
            } finally {
                rebuilds = before + 1;
            }
            return true;
        } finally {
            lock.writeLock().unlock();
        }
    }

    /** The folder that takes the index may be the next to fail. */
    private void replace() throws IOException {
        for (int attempt = 1; ; attempt++) {
            db.close();
            db = sealed(site.replace());
            try {
                refill.on(db);
                return;
            } catch (IOException e) {
                if (attempt == MAX_REBUILD_ATTEMPTS || !site.canReplaceAfter(e, db)) {
                    throw e;
                }
            }
        }
    }

    @Override
    public void close() {
        lock.writeLock().lock();
        try {
            unusable = "the store is closed";
            db.close();
        } finally {
            lock.writeLock().unlock();
        }
    }
}
