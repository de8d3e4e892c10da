package io.onefold.tiering.internal.cloud;

import io.onefold.core.internal.work.Task;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Waiting, and working side by side. An interrupt ends either with an {@link InterruptedIOException}. */
public final class Threads {
    private Threads() {}

    public static void sleep(Duration time) throws InterruptedIOException {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    /** For work that mostly waits for the network. */
    public static <T> void forEach(List<T> items, int width, Sink<T> work) throws IOException {
        forEach(items.size(), width, Thread.ofVirtual(), number -> work.accept(items.get(number)));
    }

    /** Does each number below {@code count}, and starts no more after a failure. When it returns, none is under way. */
    public static void forEach(int count, int width, Thread.Builder threads, Sink<Integer> work) throws IOException {
        AtomicInteger next = new AtomicInteger();
        List<CompletableFuture<Boolean>> lanes = new ArrayList<>();
        // Closing it passes an interrupt on to the lanes.
        try (ExecutorService pool =
                Executors.newThreadPerTaskExecutor(threads.name("onefold-tier").factory())) {
            for (int lane = 0; lane < Math.min(count, width); lane++) {
                CompletableFuture<Boolean> done = new CompletableFuture<>();
                lanes.add(done);
                pool.execute(() -> {
                    try {
                        for (int number = next.getAndIncrement(); number < count; number = next.getAndIncrement()) {
                            requireNoInterrupt();
                            work.accept(number);
                        }
                        done.complete(true);
                    } catch (IOException | RuntimeException | Error e) {
                        next.set(count);
                        done.completeExceptionally(e);
                    }
                });
            }
        }
        requireNoInterrupt();
        for (CompletableFuture<Boolean> lane : lanes) {
            Task.await(lane);
        }
    }

    public static void requireNoInterrupt() throws InterruptedIOException {
        if (Thread.currentThread().isInterrupted()) {
            throw interrupted();
        }
    }

    private static InterruptedIOException interrupted() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException("the work on the cloud tier was interrupted");
    }
}
