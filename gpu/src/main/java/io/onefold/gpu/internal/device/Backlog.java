package io.onefold.gpu.internal.device;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A device's unfinished batches. Its lock is never held over a call to the driver or the completion of a result. */
final class Backlog {
    /** The chunks of a batch from {@code first} on, which no stream has taken. */
    record Rest(Batch batch, int first) {}

    private final int capacity;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final Deque<Rest> waiting = new ArrayDeque<>();
    private final Set<Batch> unfinished = new HashSet<>();
    private @Nullable IOException ending;

    Backlog(int capacity) {
        this.capacity = capacity;
    }

    /** Queues the batch, or fails it. */
    void add(Batch batch) {
        Exception refusal;
        lock.lock();
        try {
            unfinished.removeIf(each -> each.result.isDone());
            waiting.removeIf(rest -> rest.batch.result.isDone());
            if (ending == null && unfinished.size() < capacity) {
                unfinished.add(batch);
                waiting.addLast(new Rest(batch, 0));
                changed.signal();
                return;
            }
            refusal = ending != null ? ending : new RejectedExecutionException("the GPU's queue is full");
        } finally {
            lock.unlock();
        }
        batch.result.completeExceptionally(refusal);
    }

    /** Offers what did not fit one stream's buffer to the next stream that is free. */
    void putBack(Rest rest) {
        lock.lock();
        try {
            if (ending == null) {
                waiting.addFirst(rest);
                changed.signal();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Waits for work, and returns null once the device has ended. */
    @Nullable
    Rest next() {
        lock.lock();
        try {
            while (ending == null && waiting.isEmpty()) {
                changed.awaitUninterruptibly();
            }
            return waiting.pollFirst();
        } finally {
            lock.unlock();
        }
    }

    /** Lets go of a batch that has its result, so that an idle device keeps none of the store's chunks alive. */
    void forgetIfDone(Batch batch) {
        lock.lock();
        try {
            if (batch.result.isDone()) {
                unfinished.remove(batch);
            }
        } finally {
            lock.unlock();
        }
    }

    /** Fails all batches, present and future, with the first reason given. When this returns, none can still succeed. */
    void end(IOException reason) {
        List<Batch> batches;
        IOException first;
        lock.lock();
        try {
            first = ending = ending == null ? reason : ending;
            batches = List.copyOf(unfinished);
            waiting.clear();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
        for (Batch batch : batches) {
            batch.result.completeExceptionally(first);
            forgetIfDone(batch);
        }
    }
}
