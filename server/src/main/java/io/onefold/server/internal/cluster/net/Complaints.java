package io.onefold.server.internal.cluster.net;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Keeps a fault that repeats to one line in the log each minute. */
final class Complaints {
    private static final long INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final int MAX_SUBJECTS = 32;

    private final Map<Object, Long> madeAtNanos = new HashMap<>();

    synchronized boolean isDue(Object subject) {
        long now = System.nanoTime();
        madeAtNanos.values().removeIf(then -> now - then > INTERVAL_NANOS);
        return madeAtNanos.size() < MAX_SUBJECTS && madeAtNanos.putIfAbsent(subject, now) == null;
    }
}
