package io.onefold.server.internal.transfer;

import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Runs the transfers of a folder. Small ones go side by side, so that they share syncs. The first transfer that throws
 * stops the rest.
 */
final class Lanes implements AutoCloseable {
    private static final long LARGE_BYTES = 1 << 20;
    private static final long HEAP_BYTES_PER_LANE = 8 << 20;
    private static final int WIDTH = Math.clamp(Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_LANE, 2, 32);

    private final ExecutorService threads = Executors.newFixedThreadPool(
            WIDTH, Thread.ofPlatform().name("onefold-lane-", 0).daemon().factory());
    private final Semaphore free = new Semaphore(WIDTH);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    interface Transfer {
        void run() throws IOException;
    }

    /** Large ones go one after another, so that each can deduplicate against those before it. */
    void upload(long sizeBytes, Transfer transfer) throws IOException {
        if (sizeBytes < LARGE_BYTES) {
            start(1, transfer);
            return;
        }
        throwFailure();
        transfer.run();
    }

    /** Two large ones go at once, since one thread writes a file more slowly than the store reads it. */
    void restore(long sizeBytes, Transfer transfer) throws IOException {
        start(sizeBytes < LARGE_BYTES ? 1 : WIDTH / 2, transfer);
    }

    /** Waits until that many lanes are free. */
    private void start(int lanes, Transfer transfer) throws IOException {
        throwFailure();
        free.acquireUninterruptibly(lanes);
        threads.execute(() -> {
            try {
                transfer.run();
            } catch (IOException | RuntimeException | Error e) {
                failure.compareAndSet(null, e);
            } finally {
                free.release(lanes);
            }
        });
    }

    /** Waits for the transfers that have been started. */
    void drain() throws IOException {
        free.acquireUninterruptibly(WIDTH);
        free.release(WIDTH);
        throwFailure();
    }

    private void throwFailure() throws IOException {
        switch (failure.get()) {
            case null -> {}
            case IOException e -> throw e;
            case RuntimeException e -> throw e;
            case Throwable e -> throw (Error) e;
        }
    }

    @Override
    public void close() {
        threads.close();
    }
}
