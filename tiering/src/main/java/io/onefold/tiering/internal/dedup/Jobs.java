package io.onefold.tiering.internal.dedup;

import io.onefold.core.CorruptDataException;
import io.onefold.tiering.internal.cloud.MissingObjectException;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.format.BatchPlan;
import io.onefold.tiering.internal.format.Job;
import io.onefold.tiering.internal.job.FencedException;
import io.onefold.tiering.internal.job.Lease;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets a job begin: it ends those that have died, and waits for those that it must not run beside. */
public final class Jobs {
    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);

    private Jobs() {}

    public static Lease begin(OpenTier tier, Job.Kind kind, String lane) throws IOException {
        while (true) {
            endAbandoned(tier, job -> false);
            Optional<Lease> lease = Lease.tryToBegin(tier, kind, lane);
            if (lease.isPresent()) {
                return lease.get();
            }
            tier.tell("waiting for another job on the tier to end");
            Threads.sleep(tier.timing().poll());
        }
    }

    /** Ends the jobs whose leases have run out, and those that the caller knows to be dead. What they uploaded is kept. */
    public static void endAbandoned(OpenTier tier, Predicate<Job> isDead) throws IOException {
        long now = tier.timing().clock().millis();
        for (Job job : tier.manifest().read().jobs()) {
            Optional<Lease> lease =
                    job.hasLapsed(now) || isDead.test(job) ? Lease.tryToTakeOver(tier, job) : Optional.empty();
            if (lease.isPresent()) {
                end(tier, job, lease.get());
            }
        }
    }

    private static void end(OpenTier tier, Job job, Lease lease) throws IOException {
        try (lease) {
            if (!job.isPlanned() || !commit(tier, lease)) {
                lease.end(UnaryOperator.identity());
            }
        } catch (FencedException e) {
            LOG.debug("Job {} of the tier has been ended by another", job.number(), e);
        }
    }

    /** A batch that cannot be read must not hold up all others for ever. Its sites send their recipes again. */
    private static boolean commit(OpenTier tier, Lease lease) throws IOException {
        try {
            new Batch(tier, lease).commit(BatchPlan.read(tier.vault(), lease.number()));
            return true;
        } catch (MissingObjectException | CorruptDataException e) {
            LOG.warn("An interrupted batch is given up: {}", e.getMessage());
            return false;
        }
    }
}
