package io.onefold.s3.internal;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Work that is repeated on a thread of its own. */
final class Chore {
    private static final Logger LOG = LoggerFactory.getLogger(Chore.class);

    /** One round. If it fails, that is logged and the next round runs all the same. */
    interface Work {
        void run() throws IOException;
    }

    private final String name;
    private final ScheduledExecutorService timer;

    @SuppressWarnings("FutureReturnValueIgnored") // Each round catches its own failure.
    Chore(String name, Duration firstDelay, Duration interval, Work work) {
        this.name = name;
        this.timer = Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().name("onefold-s3-" + name).daemon().factory());
        timer.scheduleWithFixedDelay(
                () -> run(work),
                TimeUnit.NANOSECONDS.convert(firstDelay),
                TimeUnit.NANOSECONDS.convert(interval),
                TimeUnit.NANOSECONDS);
    }

    private void run(Work work) {
        try {
            work.run();
        } catch (IOException | RuntimeException e) {
            // Stopping makes the running round fail.
            LOG.atLevel(timer.isShutdown() ? Level.DEBUG : Level.ERROR)
                    .setCause(e)
                    .log("A round of the {} work failed; the next one tries again", name);
        }
    }

    /** Starts no more rounds, and interrupts the one that is running. */
    void stop() {
        timer.shutdownNow();
    }

    /** Waits for the round that was running when this was stopped. */
    void await(Duration limit) {
        try {
            if (!timer.awaitTermination(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS)) {
                LOG.debug("A round of the {} work outlasts the server", name);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
