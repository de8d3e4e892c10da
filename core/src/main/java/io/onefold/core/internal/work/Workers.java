package io.onefold.core.internal.work;

import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;

/** A store's threads. Their queues are bounded by the buffers that each piece of work holds. */
public final class Workers implements Executor, AutoCloseable {
    public static final int CORES = Runtime.getRuntime().availableProcessors();

    private final ExecutorService computing;
    private final ExecutorService syncing;

    public Workers() {
        // Twice the cores, because look-ups and reads wait for the disk.
        computing = Executors.newFixedThreadPool(
                2 * CORES,
                Thread.ofPlatform().daemon().name("onefold-worker-", 0).factory());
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
