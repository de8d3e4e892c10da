package io.onefold.server.internal.cluster.work;

import java.util.concurrent.locks.Lock;

/** Waits for whoever holds a lock now. */
public final class Barrier {
    private Barrier() {}

    @SuppressWarnings("LockNotBeforeTry") // Nothing happens while it is held.
    public static void pass(Lock lock) {
        lock.lock();
        lock.unlock();
    }
}
