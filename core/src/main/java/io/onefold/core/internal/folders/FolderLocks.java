package io.onefold.core.internal.folders;

import io.onefold.core.StoreLockedException;
import io.onefold.core.internal.device.Device;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The folders that this process holds. */
final class FolderLocks implements Closeable {
    private final Map<Device, Closeable> held = new HashMap<>();

    private final Locker locker;

    interface Locker {
        Closeable lock(Device device) throws IOException;
    }

    FolderLocks(Locker locker) {
        this.locker = locker;
    }

    /** Locks a folder and then looks into it, since another process may have changed it until now. */
    Finding lockAndLook(Device device) throws IOException {
        try {
            if (!held.containsKey(device)) {
                held.put(device, locker.lock(device));
            }
        } catch (StoreLockedException e) {
            throw e;
        } catch (IOException e) {
            return Finding.unusable(device, e);
        }
        return Finding.in(device);
    }

    /** The lock on a disk that was swapped is on a file that is gone. */
    void release(Device device) throws IOException {
        Closeable lock = held.remove(device);
        if (lock != null) {
            lock.close();
        }
    }

    @Override
    public void close() throws IOException {
        for (Device device : List.copyOf(held.keySet())) {
            release(device);
        }
    }
}
