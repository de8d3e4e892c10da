package io.onefold.tiering.internal.job;

import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.format.Contents;
import io.onefold.tiering.internal.format.Job;
import io.onefold.tiering.internal.format.Manifest;
import java.io.IOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A hold on a job in the manifest, which it renews for as long as it is open. */
public final class Lease implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
    private static final int RENEWALS_PER_LEASE = 3;

    private final OpenTier tier;
    private final int number;
    private final Manifest atStart;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final ReentrantLock lock = new ReentrantLock();
    private int holder;
    private boolean hasEnded;

    /** A change of the manifest that only the job's holder may make. */
    private interface Held {
        Manifest apply(Manifest now, Job job) throws IOException;
    }

    /** Writes new contents under a job's number, and returns them. It may be asked again, about later ones. */
    public interface Rewrite {
        Contents apply(Contents old, int job) throws IOException;
    }

    private Lease(OpenTier tier, Manifest atStart) {
        this.tier = tier;
        this.atStart = atStart;
        holder = atStart.lastJob();
        number = atStart.jobs().getLast().number();
        Thread.ofVirtual().name("onefold-tier-lease").start(this::keepAlive);
    }

    /** Starts a job, unless one that it must not run beside is under way. */
    public static Optional<Lease> tryToBegin(OpenTier tier, Job.Kind kind, String lane) throws IOException {
        return acquire(
                tier,
                now -> now.jobs().stream().anyMatch(job -> job.kind().excludes(kind))
                        ? Optional.empty()
                        : Optional.of(new Job(now.lastJob() + 1, 0, kind, lane, false, false, 0)));
    }

    /** Takes a job from its holder, unless it has changed since it was seen. */
    public static Optional<Lease> tryToTakeOver(OpenTier tier, Job seen) throws IOException {
        return acquire(tier, now -> now.job(seen.number()).filter(seen::equals));
    }

    private static Optional<Lease> acquire(OpenTier tier, Function<Manifest, Optional<Job>> wanted) throws IOException {
        Set<Manifest> proposed = Collections.newSetFromMap(new IdentityHashMap<>());
        Manifest result = tier.manifest().update(now -> {
            Optional<Manifest> next =
                    wanted.apply(now).map(job -> now.with(renewed(tier, job.heldBy(now.lastJob() + 1))));
            next.ifPresent(proposed::add);
            return next.orElse(now);
        });
        return proposed.contains(result) ? Optional.of(new Lease(tier, result)) : Optional.empty();
    }

    private static Job renewed(OpenTier tier, Job job) {
        return job.until(tier.timing().clock().millis() + tier.timing().lease().toMillis());
    }

    public int number() {
        return number;
    }

    /** The manifest with which it was acquired. */
    public Manifest atStart() {
        return atStart;
    }

    /** From now on, whoever ends the batch keeps the containers that have been uploaded. */
    public void markPlanned() throws IOException {
        update((now, job) -> now.with(job.planned()));
    }

    /** Ends the job and makes the change, both or neither. */
    public Manifest end(UnaryOperator<Manifest> change) throws IOException {
        return update((now, job) -> change.apply(now.without(number)));
    }

    /**
     * Ends the job with new contents. If another commits first, it joins a queue, which others may not pass, and writes them
     * once more. So a long merge is not starved by short ones, and nobody waits as long as nobody collides.
     */
    public void commit(Rewrite rewrite) throws IOException {
        for (boolean hasLost = false; ; hasLost = true) {
            Manifest before = awaitTurn(hasLost);
            Contents next = rewrite.apply(
                    before.contents(), before.job(number).orElseThrow().holder());
            Manifest after = update((now, job) -> now.contents().equals(before.contents()) && !mustYield(job, now)
                    ? now.without(number).with(next)
                    : now);
            if (after.job(number).isEmpty()) {
                // Another job may be reading them. They then wait for a collection.
                if (after.jobs().isEmpty()) {
                    tier.cloud().delete(before.contents().replacedIn(next));
                }
                return;
            }
        }
    }

    private Manifest awaitTurn(boolean hasLost) throws IOException {
        // A number of its own for each attempt, so that no two write under one name.
        Manifest manifest = update((now, job) -> {
            Job attempt = job.heldBy(now.lastJob() + 1);
            return now.with(hasLost || mustYield(attempt, now) ? attempt.queued() : attempt);
        });
        while (mustYield(manifest.job(number).orElseThrow(), manifest)) {
            tier.tell("waiting for another job on the tier to commit");
            Threads.sleep(tier.timing().poll());
            manifest = update((now, job) -> now);
        }
        return manifest;
    }

    private boolean mustYield(Job job, Manifest now) {
        long millis = tier.timing().clock().millis();
        return now.jobs().stream()
                .anyMatch(other -> other.isQueued()
                        && !other.hasLapsed(millis)
                        && (!job.isQueued() || other.holder() < job.holder()));
    }

    /** Throws unless the job is still this lease's. */
    public void require() throws IOException {
        update((now, job) -> now);
    }

    private Manifest update(Held change) throws IOException {
        lock.lock();
        try {
            Manifest result = tier.manifest()
                    .update(now -> change.apply(
                            now,
                            now.job(number)
                                    .filter(job -> job.holder() == holder)
                                    .orElseThrow(FencedException::new)));
            hasEnded = result.job(number).isEmpty();
            holder = result.job(number).map(Job::holder).orElse(holder);
            return result;
        } catch (FencedException e) {
            hasEnded = true;
            throw e;
        } finally {
            lock.unlock();
        }
    }

    private void keepAlive() {
        try {
            while (!closed.await(tier.timing().lease().toNanos() / RENEWALS_PER_LEASE, TimeUnit.NANOSECONDS)) {
                updateIfHeld((now, job) -> closed.getCount() == 0 ? now : now.with(renewed(tier, job)));
            }
        } catch (InterruptedException e) {
            LOG.debug("A lease is no longer renewed", e);
        }
    }

    private void updateIfHeld(Held change) {
        lock.lock();
        try {
            if (!hasEnded) {
                update(change);
            }
        } catch (IOException e) {
            LOG.debug("A lease on the tier could not be changed", e);
        } finally {
            lock.unlock();
        }
    }

    /** If the job has not ended, it tries to let others know that they need not wait for it. */
    @Override
    public void close() {
        closed.countDown();
        updateIfHeld((now, job) -> now.with(job.until(0)));
    }
}
