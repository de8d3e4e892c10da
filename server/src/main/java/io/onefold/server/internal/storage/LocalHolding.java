package io.onefold.server.internal.storage;

import io.onefold.core.Onefold;
import io.onefold.core.OnefoldException;
import io.onefold.core.Protection;
import io.onefold.objects.ObjectStore;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.node.Logbook;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A store on this machine. Its objects open at their first use, so that it can be repaired if their metadata is damaged. */
final class LocalHolding implements Holding {
    /** Somewhat more than the engine keeps back from data, so that a collection starts before writes are refused. */
    private static final long LOW_ROOM_BYTES = 256L << 20;

    private static final int LOW_ROOM_DIVISOR_OF_STORED = 100;
    private static final int LOW_ROOM_DIVISOR_OF_A_SMALL_DISK = 4;

    private final Onefold engine;
    private final DataFolders folders;
    private final Logbook logbook;
    private final ReentrantLock lock = new ReentrantLock();
    private @Nullable ObjectStore objects;

    LocalHolding(Onefold engine, DataFolders folders) {
        this.engine = engine;
        this.folders = folders;
        this.logbook = new Logbook(folders);
    }

    @Override
    public Onefold engine() {
        return engine;
    }

    @Override
    public ObjectStore objects() throws IOException {
        lock.lock();
        try {
            if (objects == null) {
                objects = ObjectStore.open(engine);
            }
            return objects;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public DataFolders folders() {
        return folders;
    }

    @Override
    public Logbook logbook() {
        return logbook;
    }

    /** The engine notices that a folder has vanished only when it next needs it, so those are counted here too. */
    @Override
    public Condition condition() {
        Protection protection = engine.protection();
        int vanished = protection.folders() - folders.present().size();
        return Condition.of(protection, Math.max(protection.lostFolders(), vanished), 0, logbook);
    }

    @Override
    public boolean isNearlyFull() throws IOException {
        long lowBytes = LOW_ROOM_BYTES + engine.stats().storedBytes() / LOW_ROOM_DIVISOR_OF_STORED;
        return folders.present().stream()
                .map(Path::toFile)
                .anyMatch(disk -> disk.getUsableSpace()
                        < Math.min(lowBytes, disk.getTotalSpace() / LOW_ROOM_DIVISOR_OF_A_SMALL_DISK));
    }

    @Override
    public boolean leadsUpkeep() {
        return true;
    }

    @Override
    public ClusterAdmin cluster() throws OnefoldException {
        throw new OnefoldException(
                "this store is on one machine; 'onefold serve --peer-listen' starts a cluster's node");
    }

    @Override
    public void close() throws IOException {
        lock.lock();
        try (engine) {
            if (objects != null) {
                objects.close();
            }
        } finally {
            lock.unlock();
        }
    }
}
