package io.onefold.tiering.internal.dedup;

import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.tiering.internal.cloud.Throttle;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** While it is open, it shows a shared batch that a site is uploading. On a slow line no container arrives for a long time. */
public final class Pulse implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Pulse.class);
    private static final int BEATS_PER_PATIENCE = 3;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final CountDownLatch closed = new CountDownLatch(1);

    public Pulse(OpenTier tier, int job) {
        Thread.ofVirtual().name("onefold-tier-pulse").start(() -> beatUntilClosed(tier, job));
    }

    /** The beats that all sites have given a batch. */
    static long count(OpenTier tier, int job) throws IOException {
        LongAdder beats = new LongAdder();
        tier.cloud().list(Ids.pulses(job), page -> beats.add(page.size()));
        return beats.sum();
    }

    private void beatUntilClosed(OpenTier tier, int job) {
        try {
            while (!closed.await(tier.timing().patience().toNanos() / BEATS_PER_PATIENCE, TimeUnit.NANOSECONDS)) {
                beat(tier, job);
            }
        } catch (InterruptedException e) {
            LOG.debug("A site's pulse has stopped", e);
        }
    }

    private static void beat(OpenTier tier, int job) {
        try {
            tier.cloud().put(Ids.pulses(job) + Id.random(RANDOM), Bytes.EMPTY, "", Throttle.NONE);
        } catch (IOException e) {
            LOG.debug("A site's pulse did not reach the tier", e);
        }
    }

    @Override
    public void close() {
        closed.countDown();
    }
}
