package io.onefold.s3.internal.http;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;

/**
 * Counts how long a connection's thread has waited for its client without progress. The event loop samples it, so that
 * a wait needs no timer of its own.
 */
final class Patience {
    static final int TICKS_PER_TIMEOUT = 12;

    private final AtomicInteger ticksWaited = new AtomicInteger();
    private volatile boolean waiting;

    @SuppressWarnings("WaitNotInLoop") // Each caller has the loop, around its own condition.
    void await(Condition condition) {
        waiting = true;
        condition.awaitUninterruptibly();
        waiting = false;
    }

    void renew() {
        ticksWaited.set(0);
    }

    /** Takes a sample, and returns whether patience has run out. */
    boolean tick() {
        return waiting && ticksWaited.incrementAndGet() > TICKS_PER_TIMEOUT;
    }
}
