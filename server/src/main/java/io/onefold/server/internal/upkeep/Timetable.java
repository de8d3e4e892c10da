package io.onefold.server.internal.upkeep;

import java.time.Duration;
import java.time.Instant;

/** When one kind of background work is next due. One thread uses it. */
final class Timetable {
    private static final Duration FIRST_RETRY = Duration.ofMinutes(1);

    private final Duration interval;
    private Duration retryDelay = Duration.ZERO;
    private Instant failed = Instant.MIN;
    private Instant succeeded = Instant.EPOCH;

    Timetable(Duration interval) {
        this.interval = interval;
    }

    /** @param urgent whether there is a reason not to wait for the interval's end */
    boolean isDue(Instant lastDone, Instant now, boolean urgent) {
        return hasPassed(retryDelay, failed, now) && (urgent || hasPassed(interval, lastDone, now));
    }

    /** A start in the future means that the clock was wrong, and waiting for it could take years. */
    private static boolean hasPassed(Duration wait, Instant start, Instant now) {
        return start.isAfter(now) || !start.plus(wait).isAfter(now);
    }

    /** Returns how long the next try waits: twice as long each time, up to the interval. */
    Duration failed(Instant now) {
        failed = now;
        Duration longer = retryDelay.isZero() ? FIRST_RETRY : retryDelay.multipliedBy(2);
        retryDelay = longer.compareTo(interval) < 0 ? longer : interval;
        return retryDelay;
    }

    Instant lastSuccess() {
        return succeeded;
    }

    void succeeded(Instant now) {
        succeeded = now;
        retryDelay = Duration.ZERO;
    }
}
