package io.onefold.core.internal.collect;

import io.onefold.core.Maintenance;
import io.onefold.core.OnefoldException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Makes background work rest between its steps, say how far it is, and stop when it is told to. One thread uses it. */
public final class Pace {
    private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final double restPerWork;
    private final BooleanSupplier hurried;
    private final BooleanSupplier stopped;
    private final Consumer<Maintenance.Progress> watcher;
    private Maintenance.Progress progress = Maintenance.Progress.of("");
    private long workingSince = System.nanoTime();

    public Pace(
            double share, BooleanSupplier hurried, BooleanSupplier stopped, Consumer<Maintenance.Progress> watcher) {
        this.watcher = watcher;
        this.restPerWork = (1 - share) / share;
        this.hurried = hurried;
        this.stopped = stopped;
    }

    public void begin(String stage, long total, String unit) {
        progress = new Maintenance.Progress(stage, 0, total, unit);
        watcher.accept(progress);
    }

    public void advance(long amount) {
        progress =
                new Maintenance.Progress(progress.stage(), progress.done() + amount, progress.total(), progress.unit());
        watcher.accept(progress);
    }

    /** Ends a step. The caller must hold no lock that a reader or a writer needs. */
    public void rest() throws IOException {
        requireRunning();
        long now = System.nanoTime();
        long restNanos = (long) ((now - workingSince) * restPerWork);
        if (restNanos >= SLICE_NANOS) {
            waitWhile(() -> !hurried.getAsBoolean(), now + restNanos);
        }
    }

    /** Waits for others, which does not count as work. */
    public void waitWhile(BooleanSupplier condition, long deadlineNanos) throws IOException {
        for (long pause = SLICE_NANOS / 100;
                deadlineNanos - System.nanoTime() > 0 && condition.getAsBoolean();
                pause = Math.min(2 * pause, SLICE_NANOS)) {
            requireRunning();
            LockSupport.parkNanos(pause);
        }
        workingSince = System.nanoTime();
    }

    private void requireRunning() throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("the work was interrupted");
        }
        if (stopped.getAsBoolean()) {
            throw new OnefoldException("the store is closed");
        }
    }
}
