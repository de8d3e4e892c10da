package io.onefold.server.internal.cluster.work;

import java.io.IOException;
import java.time.Duration;

/** Makes background work rest between its steps. One thread uses it. */
public final class Throttle {
    private static final Duration LEAST_REST = Duration.ofMillis(20);
    private static final Duration LONGEST_REST = Duration.ofSeconds(1);

    private final Clockwork clock;
    private final Chores chores;
    private final double restPerWork;
    private long workingSince;

    /** @param share of the time that it may work, above 0 and up to 1 */
    public Throttle(Clockwork clock, Chores chores, double share) {
        this.clock = clock;
        this.chores = chores;
        restPerWork = (1 - share) / share;
        workingSince = clock.nanos();
    }

    /** Ends a step, and throws if the node is stopping. */
    public void rest() throws IOException {
        chores.requireRunning();
        long restNanos = (long) ((double) (clock.nanos() - workingSince) * restPerWork);
        if (restNanos >= LEAST_REST.toNanos()) {
            // A step that waited for a slow node has not worked for that long.
            clock.sleep(Duration.ofNanos(Math.min(restNanos, LONGEST_REST.toNanos())));
            workingSince = clock.nanos();
        }
    }
}
