package io.onefold.server.internal.cluster.collect;

import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.index.Database;
import io.onefold.core.internal.work.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** What a collection keeps on one node. It goes to a database only when it outgrows its memory, and is never synced. */
public final class Scratch {
    private static final int ENTRY_BYTES = 128;

    /** Where it spills. */
    public record Place(Database.Factory databases, Device device, long memoryBytes) {}

    private final Place place;
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<byte[], byte[]> recent = new TreeMap<>(Arrays::compareUnsigned);
    private long recentBytes;
    private @Nullable Database spilled;
    private boolean closed;

    Scratch(Place place) {
        this.place = place;
    }

    private <T> T locked(Task.Work<T> work) throws IOException {
        lock.lock();
        try {
            if (closed) {
                throw Steward.ended();
            }
            return work.call();
        } finally {
            lock.unlock();
        }
    }

    /** An empty value stands for none. */
    List<byte[]> getAll(List<byte[]> keys) throws IOException {
        return locked(() -> {
            List<byte[]> absent =
                    keys.stream().filter(key -> !recent.containsKey(key)).toList();
            Iterator<byte @Nullable []> stored = spilled == null || absent.isEmpty()
                    ? null
                    : spilled.getAll(absent).iterator();
            List<byte[]> values = new ArrayList<>(keys.size());
            for (byte[] key : keys) {
                byte[] value = recent.get(key);
                value = value != null || stored == null ? value : stored.next();
                values.add(value != null ? value : new byte[0]);
            }
            return values;
        });
    }

    void put(byte[] key, byte[] value) throws IOException {
        locked(() -> {
            byte[] old = value.length == 0 && spilled == null ? recent.remove(key) : recent.put(key, value);
            recentBytes += value.length + (old == null ? ENTRY_BYTES : -old.length);
            if (recentBytes > place.memoryBytes) {
                spill();
            }
            return true;
        });
    }

    private void spill() throws IOException {
        if (spilled == null) {
            place.databases.destroy(place.device);
            spilled = place.databases.open(place.device, place.memoryBytes);
        }
        Database.Batch batch = new Database.Batch();
        recent.forEach(batch::put);
        spilled.write(batch);
        recent.clear();
        recentBytes = 0;
    }

    void close() throws IOException {
        lock.lock();
        try {
            closed = true;
            recent.clear();
            if (spilled != null) {
                spilled.close();
                spilled = null;
                place.databases.destroy(place.device);
            }
        } finally {
            lock.unlock();
        }
    }
}
