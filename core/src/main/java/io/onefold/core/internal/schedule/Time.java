package io.onefold.core.internal.schedule;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** The scheduler's clock and timers. */
public interface Time {
    long nanos();

    /** Runs {@code work} later, and never on the calling thread. */
    void after(long delayNanos, Runnable work);

    static Time real(Executor threads) {
        return new Time() {
            @Override
            public long nanos() {
                return System.nanoTime();
            }

            @Override
            public void after(long delayNanos, Runnable work) {
                (delayNanos <= 0
                                ? threads
                                : CompletableFuture.delayedExecutor(delayNanos, TimeUnit.NANOSECONDS, threads))
                        .execute(work);
            }
        };
    }
}
