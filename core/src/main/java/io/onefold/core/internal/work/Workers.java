package io.onefold.core.internal.work;

import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A store's threads. Their queues are bounded by the buffers that each piece of work holds. */
public final class Workers implements Executor, AutoCloseable {
    public static final int CORES = Runtime.getRuntime().availableProcessors();

    private final ExecutorService computing;
    private final ExecutorService syncing;

    /** A thread of the pool that computes. */
    private static final class Worker extends Thread {
        final Pool pool;

        Worker(Pool pool, Runnable work, String name) {
            super(work, name);
            this.pool = pool;
            setDaemon(true);
        }
    }

    /** Twice the cores, because look-ups and reads wait for the disk, and more while many wait for a device. */
    private static final class Pool extends ThreadPoolExecutor {
        private static final int USUAL_SIZE = 2 * CORES;

        private final AtomicInteger started = new AtomicInteger();
        private int idle;

        Pool() {
            super(USUAL_SIZE, USUAL_SIZE, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
            setThreadFactory(work -> new Worker(this, work, "onefold-worker-" + started.getAndIncrement()));
        }

        synchronized void countIdle(int change) {
            idle += change;
            if (CORES + idle > getMaximumPoolSize()) {
                setMaximumPoolSize(CORES + idle);
                setCorePoolSize(CORES + idle);
            } else if (idle == 0 && getMaximumPoolSize() > USUAL_SIZE) {
                setCorePoolSize(USUAL_SIZE);
                setMaximumPoolSize(USUAL_SIZE);
            }
        }
    }

    public Workers() {
        computing = new Pool();
        // Not virtual threads: a sync holds its carrier for as long as it takes.
        syncing = Executors.newCachedThreadPool(
                Thread.ofPlatform().daemon().name("onefold-sync-", 0).factory());
    }

    /** Gives each piece of work a thread of its own, for a simulation to schedule. */
    public Workers(ThreadFactory threads) {
        computing = Executors.newThreadPerTaskExecutor(threads);
        syncing = Executors.newThreadPerTaskExecutor(threads);
    }

    public <T> Task<T> submit(Task.Work<T> work) {
        Task<T> task = new Task<>(work);
        execute(task);
        return task;
    }

    @Override
    public void execute(Runnable work) {
        runOn(computing, work);
    }

    /** Runs work that mostly waits for a disk. */
    public void inBackground(Runnable work) {
        runOn(syncing, work);
    }

    /** Waits for a device. Another thread may take this one's place, or no batch could hold more buffers than there are threads. */
    public static void whileIdle(Runnable waiting) {
        if (!(Thread.currentThread() instanceof Worker worker)) {
            waiting.run();
            return;
        }
        try {
            worker.pool.countIdle(1);
        } catch (OutOfMemoryError noMoreThreads) {
            // The work goes on with the threads that there are, and this one must still wait for its own.
        }
        try {
            waiting.run();
        } finally {
            worker.pool.countIdle(-1);
        }
    }

    private static void runOn(Executor executor, Runnable work) {
        try {
            executor.execute(work);
        } catch (RejectedExecutionException closed) {
            work.run();
        }
    }

    /** Waits for the work under way. Later work runs on the thread that submits it. */
    @Override
    public void close() {
        syncing.close();
        computing.close();
    }
}
