package io.onefold.server.internal.cluster.raft;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.ratis.util.function.CheckedSupplier;

/** Shares one piece of work at a time among callers. Each gets the result of a round that began after it arrived. */
final class Rounds {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition ended = lock.newCondition();
    private CompletableFuture<Long> next = new CompletableFuture<>();
    private long begun;
    private boolean running;

    /** The work must end by itself. */
    long join(CheckedSupplier<Long, IOException> work) throws IOException {
        CompletableFuture<Long> mine;
        boolean runs;
        lock.lock();
        try {
            mine = next;
            long arrival = begun;
            while (running && begun == arrival) {
                ended.await();
            }
            runs = begun == arrival;
            if (runs) {
                running = true;
                begun++;
                next = new CompletableFuture<>();
            }
        } catch (InterruptedException e) {
            throw Wire.interrupted();
        } finally {
            lock.unlock();
        }
        if (runs) {
            run(work, mine);
        }
        return Wire.await(mine);
    }

    private void run(CheckedSupplier<Long, IOException> work, CompletableFuture<Long> result) {
        try {
            result.complete(work.get());
        } catch (IOException | RuntimeException | Error e) {
            result.completeExceptionally(e);
        } finally {
            lock.lock();
            try {
                running = false;
                ended.signalAll();
            } finally {
                lock.unlock();
            }
        }
    }
}
