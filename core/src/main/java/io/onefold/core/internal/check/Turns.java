package io.onefold.core.internal.check;

import io.onefold.core.OnefoldException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.locks.ReentrantLock;

/** Lets one piece of work at a time move or remove packs, or walk from the roots. Readers and writers never wait for it. */
public final class Turns {
    /** What is done in a turn. */
    public interface Work<T> {
        T run() throws IOException;
    }

    private final ReentrantLock lock = new ReentrantLock(true);
    private boolean drained;

    public <T> T take(Work<T> work) throws IOException {
        try {
            lock.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the work was interrupted");
        }
        try {
            if (drained) {
                throw new OnefoldException("the store is closed");
            }
            return work.run();
        } finally {
            lock.unlock();
        }
    }

    /** Waits until those who have asked for a turn have had it, and gives no more. */
    public void drain() {
        lock.lock();
        try {
            drained = true;
        } finally {
            lock.unlock();
        }
    }
}
