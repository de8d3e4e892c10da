package io.onefold.objects.internal.table;

import io.onefold.core.OnefoldException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when to merge: when the log is full, on a timer, and again after a failure. It holds writers back meanwhile. */
final class Merger {
    private static final Logger LOG = LoggerFactory.getLogger(Merger.class);
    private static final Duration RETRY_DELAY = Duration.ofSeconds(30);
    /** At a close, a log that is less full than this is cheaper to replay than to merge. */
    private static final double FULLNESS_MERGED_AT_CLOSE = 1.0 / 32;

    private final TableRoot root;
    private final LogMerge merge;
    private final TableSettings settings;
    /** Held throughout a merge. Fair, so that callers of {@link #mergeAll} cannot keep a close waiting. */
    private final ReentrantLock merging = new ReentrantLock(true);
    /** Guarded by {@link #merging}. From then on another table may own the root. */
    private boolean stopped;

    /** Guards the fields below. */
    private final ReentrantLock lock = new ReentrantLock();

    private final Condition changed = lock.newCondition();
    private long timerDueNanos;
    /** Why the last merge failed. Until this is cleared, only the timer starts another. */
    private @Nullable Throwable failure;

    private boolean stopping;

    Merger(TableRoot root, LogMerge merge, TableSettings settings) {
        this.root = root;
        this.merge = merge;
        this.settings = settings;
        this.timerDueNanos = System.nanoTime() + settings.mergeInterval().toNanos();
    }

    void wakeIfLogIsFull() {
        if (isLogFull()) {
            signal(() -> {});
        }
    }

    /** Waits while both logs are full. If merges are failing it tries one more, and throws rather than wait for ever. */
    void awaitRoomInLog() throws IOException {
        if (!isLogFull()) {
            return;
        }
        lock.lock();
        try {
            failure = null;
            changed.signalAll();
            while (isLogFull()) {
                Throwable cause = failure;
                if (cause != null) {
                    throw cause instanceof IOException named
                            ? named
                            : new OnefoldException("the metadata log is full and cannot be merged: " + cause, cause);
                }
                changed.awaitUninterruptibly();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Merges all that is committed by now into the tree. */
    void mergeAll() throws IOException {
        merging.lock();
        try {
            if (stopped) {
                throw Table.closedException();
            }
            if (!root.state().frozen().isEmpty()) {
                mergeOnce(true);
            }
            if (!root.state().isAllInTree()) {
                mergeOnce(true);
            }
        } finally {
            merging.unlock();
        }
    }

    /** Makes {@link #run} return, after a last merge if that is worth it. Stop the sequencer first. */
    void stop() {
        signal(() -> stopping = true);
    }

    void run() {
        for (Task task = awaitTask(); task != Task.STOP; task = awaitTask()) {
            attempt(task);
        }
        merging.lock();
        try {
            if (root.state().active().weightBytes() >= settings.logBytes() * FULLNESS_MERGED_AT_CLOSE) {
                attempt(Task.LAST);
            }
            stopped = true;
        } finally {
            merging.unlock();
        }
    }

    private enum Task {
        EMPTY_LOG,
        MERGE_ALL,
        LAST,
        STOP
    }

    private Task awaitTask() {
        lock.lock();
        try {
            while (!stopping) {
                long leftNanos = timerDueNanos - System.nanoTime();
                if (leftNanos <= 0) {
                    return Task.MERGE_ALL;
                }
                if (failure == null && isMergeOwed()) {
                    return Task.EMPTY_LOG;
                }
                try {
                    changed.awaitNanos(leftNanos);
                } catch (InterruptedException ignored) {
                    // Only stop() may end this thread, since writers wait for it.
                }
            }
            return Task.STOP;
        } finally {
            lock.unlock();
        }
    }

    private void attempt(Task task) {
        merging.lock();
        try {
            if (task == Task.EMPTY_LOG && !isMergeOwed()) {
                // A caller of mergeAll has done it meanwhile.
                return;
            }
            if (task == Task.MERGE_ALL) {
                mergeAll();
            }
            if (task == Task.MERGE_ALL || mergeOnce(false)) {
                signal(() -> startTimer(settings.mergeInterval()));
            }
            signal(() -> failure = null);
        } catch (Throwable cause) {
            // Errors too: if this thread died, writers would wait for ever once the log was full.
            LOG.warn("Could not merge the object store's log; nothing is lost, and it will be tried again", cause);
            signal(() -> {
                failure = cause;
                startTimer(
                        RETRY_DELAY.compareTo(settings.mergeInterval()) < 0 ? RETRY_DELAY : settings.mergeInterval());
            });
        } finally {
            merging.unlock();
        }
    }

    private boolean mergeOnce(boolean intoTree) throws IOException {
        root.freeze();
        signal(() -> {});
        return merge.run(intoTree);
    }

    private boolean isMergeOwed() {
        return isLogFull() || !root.state().frozen().isEmpty();
    }

    private boolean isLogFull() {
        return root.state().active().weightBytes() >= settings.logBytes();
    }

    private void startTimer(Duration delay) {
        timerDueNanos = System.nanoTime() + delay.toNanos();
    }

    private void signal(Runnable change) {
        lock.lock();
        try {
            change.run();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }
}
