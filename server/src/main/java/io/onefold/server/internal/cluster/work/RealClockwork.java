package io.onefold.server.internal.cluster.work;

import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The system's clock and platform threads, since a sync holds a virtual thread's carrier for as long as it takes. */
public final class RealClockwork implements Clockwork {
    // Its threads end by themselves when they have been idle for a minute.
    private final ExecutorService threads =
            Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());

    @Override
    public long nanos() {
        return System.nanoTime();
    }

    @Override
    public boolean await(CompletableFuture<?> event, Duration limit) throws InterruptedIOException {
        try {
            event.get(limit.toNanos(), TimeUnit.NANOSECONDS);
            return true;
        } catch (ExecutionException | CancellationException failed) {
            return true;
        } catch (TimeoutException late) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the work was interrupted");
        }
    }

    @Override
    public void start(String name, Runnable work) {
        threads.execute(() -> {
            Thread.currentThread().setName("onefold-" + name);
            work.run();
        });
    }
}
