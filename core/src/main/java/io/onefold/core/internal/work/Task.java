package io.onefold.core.internal.work;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Work whose result someone will wait for. If no thread has started it by then, the waiter does it, so a busy pool
 * cannot cause a deadlock.
 */
public final class Task<T> implements Runnable {
    private final AtomicReference<@Nullable Work<T>> unstarted;
    private final CompletableFuture<T> result = new CompletableFuture<>();

    /** What a task does. */
    public interface Work<T> {
        T call() throws IOException;
    }

    public Task(Work<T> work) {
        unstarted = new AtomicReference<>(work);
    }

    @Override
    public void run() {
        Work<T> work = unstarted.getAndSet(null);
        if (work != null) {
            try {
                result.complete(work.call());
            } catch (IOException | RuntimeException | Error e) {
                result.completeExceptionally(e);
            }
        }
    }

    /** Completes when someone has run the task. */
    public CompletableFuture<T> result() {
        return result;
    }

    public boolean isDone() {
        return result.isDone();
    }

    public T join() throws IOException {
        run();
        return await(result);
    }

    /** Waits, ignoring interrupts since others may depend on the outcome, and rethrows a failure as it was thrown. */
    public static <T extends @Nullable Object> T await(CompletableFuture<T> future) throws IOException {
        try {
            return future.join();
        } catch (CompletionException e) {
            switch (e.getCause()) {
                case IOException cause -> throw cause;
                case RuntimeException cause -> throw cause;
                case Error cause -> throw cause;
                case null, default -> throw e;
            }
        }
    }
}
