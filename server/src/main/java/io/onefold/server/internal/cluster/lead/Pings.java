package io.onefold.server.internal.cluster.lead;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.rpc.Op;
import io.onefold.server.internal.cluster.rpc.Rpc;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Pings to one node, one at a time. Failures are counted, not seconds, so that a sender which was frozen concludes nothing. */
final class Pings {
    private static final Duration DEADLINE = Duration.ofSeconds(2);
    private static final int TIMEOUTS = 2;
    private static final int REFUSALS = 5;

    private final Rpc rpc;
    private final Id node;
    private Rpc.@Nullable Call call;
    private long lateAt;
    private int timeouts;
    private int failures;

    Pings(Rpc rpc, Id node) {
        this.rpc = rpc;
        this.node = node;
    }

    /** Does nothing while one is under way. */
    void send() {
        if (call == null) {
            lateAt = rpc.clock().after(DEADLINE);
            call = rpc.send(rpc.control().layout(), node, Op.PING, new ByteSink(), DEADLINE);
        }
    }

    /** Counts the last ping if it has ended, and gives its answer if it had one. */
    Optional<Bytes> collect() {
        Rpc.Call last = call;
        if (last == null || !last.isDone()) {
            return Optional.empty();
        }
        call = null;
        if (last.answer().isPresent()) {
            failures = 0;
            timeouts = 0;
        } else {
            failures++;
            timeouts += rpc.clock().isPast(lateAt) ? 1 : 0;
        }
        return last.answer();
    }

    boolean lastFailed() {
        return failures > 0;
    }

    boolean keepFailing() {
        return timeouts >= TIMEOUTS || failures >= REFUSALS;
    }
}
