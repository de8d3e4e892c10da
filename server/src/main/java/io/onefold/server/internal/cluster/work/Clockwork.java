package io.onefold.server.internal.cluster.work;

import io.onefold.core.internal.work.Task;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** The only source of time and of threads in a cluster's code. Time decides who retries, never what is kept. */
public interface Clockwork {
    long nanos();

    /** Waits until an event has come, well or badly, and returns true, or until the time is over. */
    boolean await(CompletableFuture<?> event, Duration limit) throws InterruptedIOException;

    /** Runs work on a thread of its own. */
    void start(String name, Runnable work);

    default void sleep(Duration time) throws InterruptedIOException {
        await(new CompletableFuture<>(), time);
    }

    default long after(Duration time) {
        return nanos() + time.toNanos();
    }

    default boolean isPast(long deadlineNanos) {
        return nanos() - deadlineNanos >= 0;
    }

    default <T> CompletableFuture<T> submit(String name, Task.Work<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        start(name, () -> {
            try {
                result.complete(work.call());
            } catch (IOException | RuntimeException | Error e) {
                result.completeExceptionally(e);
            }
        });
        return result;
    }
}
