package io.onefold.server.internal.cluster.node;

import io.onefold.server.internal.cluster.work.Clockwork;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A wait for other nodes, which says what it waits for. */
final class Waiting {
    private static final Logger LOG = LoggerFactory.getLogger(Waiting.class);
    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final Duration QUIET = Duration.ofSeconds(3);
    private static final Duration REMINDER = Duration.ofMinutes(1);

    private final Clockwork clock;
    private final long start;
    private String said = "";
    private long saidAt;

    Waiting(Clockwork clock) {
        this.clock = clock;
        start = clock.nanos();
        saidAt = start;
    }

    Duration elapsed() {
        return Duration.ofNanos(clock.nanos() - start);
    }

    void pause(String reason) throws IOException {
        if (clock.isPast(saidAt + (reason.equals(said) ? REMINDER : QUIET).toNanos())) {
            LOG.info("Waiting: {}", Text.printable(reason));
            said = reason;
            saidAt = clock.nanos();
        }
        clock.sleep(elapsed().compareTo(REMINDER) < 0 ? PAUSE : QUIET);
    }
}
