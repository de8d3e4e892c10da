package io.onefold.server.internal.storage;

import io.onefold.core.Onefold;
import io.onefold.objects.ObjectStore;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Opens a store's objects at their first use, so that a store whose metadata is damaged can still be checked and repaired. */
final class ObjectsOnDemand implements Closeable {
    private final Onefold engine;
    private final ReentrantLock lock = new ReentrantLock();
    private @Nullable ObjectStore objects;

    ObjectsOnDemand(Onefold engine) {
        this.engine = engine;
    }

    ObjectStore get() throws IOException {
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
    public void close() throws IOException {
        lock.lock();
        try {
            if (objects != null) {
                objects.close();
            }
        } finally {
            lock.unlock();
        }
    }
}
