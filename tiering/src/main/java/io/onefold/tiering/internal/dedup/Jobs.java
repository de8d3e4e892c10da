package io.onefold.tiering.internal.dedup;

import io.onefold.core.CorruptDataException;
import io.onefold.tiering.internal.cloud.MissingObjectException;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.format.BatchPlan;
import io.onefold.tiering.internal.format.FileName;
import io.onefold.tiering.internal.format.Job;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.job.FencedException;
import io.onefold.tiering.internal.job.Lease;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets a job begin: it ends those that have died, and waits for those that it must not run beside. */
public final class Jobs {
    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);

    /** Notes the files to put in, and with nothing those to remove. It looks them up in {@link OpenTier#files}. */
    public interface Editor {
        void edit(Map<FileName, Optional<TierFile>> changes) throws IOException;
    }

    private Jobs() {}

    /**
     * Runs a job that changes only the catalog, which is the only way by which a file leaves the tier. The editor is asked again
     * if the tier changes under it, so what it has seen still holds at the commit. Returns the changes.
     */
    public static Map<FileName, Optional<TierFile>> editCatalog(OpenTier tier, String lane, Editor editor)
            throws IOException {
        NavigableMap<FileName, Optional<TierFile>> changes = new TreeMap<>();
        try (Lease lease = begin(tier, Job.Kind.OWN_BATCH, lane)) {
            lease.commit((old, job) -> {
                tier.files().refresh();
                changes.clear();
                editor.edit(changes);
                return old.withFiles(tier.vault(), changes, job);
            });
        }
        return changes;
    }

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
