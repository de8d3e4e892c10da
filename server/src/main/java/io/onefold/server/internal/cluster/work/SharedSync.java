package io.onefold.server.internal.cluster.work;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** Lets concurrent writers share one sync. */
public final class SharedSync {
    private final Chores.Chore sync;
    private final AtomicLong requests = new AtomicLong();
    private final ReentrantLock lock = new ReentrantLock();
    private long served;

    public SharedSync(Chores.Chore sync) {
        this.sync = sync;
    }

    /** Returns once a sync that began after this call has ended. */
    public void await() throws IOException {
        long mine = requests.incrementAndGet();
        lock.lock();
        try {
            if (served < mine) {
                long covered = requests.get();
                sync.run();
                served = covered;
            }
        } finally {
            lock.unlock();
        }
    }
}
