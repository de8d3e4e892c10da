package io.onefold.server.internal.storage;

import io.onefold.core.Maintenance;
import io.onefold.core.OnefoldException;
import io.onefold.server.internal.text.Failures;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.cloud.S3Cloud;
import io.onefold.tiering.internal.job.Opening;
import io.onefold.tiering.internal.life.Mover;
import io.onefold.tiering.internal.life.StoreTier;
import io.onefold.tiering.internal.site.Push;
import io.onefold.tiering.internal.site.Site;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The work on cloud tiers of a store that this process holds. It ends when the caretaker's does. */
public final class EmbeddedTier implements AutoCloseable {
    private final Holding holding;
    private final Interruptions interruptions;
    private final JobBoard jobs;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile Push.Manner manner = Push.Manner.USUAL;
    private @Nullable StoreTier link;

    EmbeddedTier(Holding holding, Interruptions interruptions, JobBoard jobs) {
        this.jobs = jobs;
        this.holding = holding;
        this.interruptions = interruptions;
    }

    /** The store's own tier. The objects are opened for it, and can then read what has moved. */
    public StoreTier link() throws IOException {
        lock.lock();
        try {
            if (link == null) {
                link = StoreTier.link(
                        holding.engine(),
                        holding.objects(),
                        address -> Opening.of(new S3Cloud(address, null))
                                .telling(this::note)
                                .watched(this::advance));
            }
            return link;
        } finally {
            lock.unlock();
        }
    }

    private void advance(Maintenance.Progress progress) {
        jobs.note(JobKind.TIERING, progress);
    }

    private void note(String notice) {
        jobs.note(JobKind.TIERING, Maintenance.Progress.of(notice));
    }

    public void moveIn(Push.Manner next) {
        manner = next;
    }

    public Mover.Report move() throws IOException {
        return interruptions.allow(() -> link().exists()
                ? jobs.track(JobKind.TIERING, () -> link().move(manner), JobOutcome::of)
                : Mover.Report.NOTHING);
    }

    /** A tier that is away, or whose batches run elsewhere, must not keep a collection from freeing the rest. */
    long moveBeforeCollecting(List<String> warnings) throws IOException {
        try {
            Mover.Report report = manner.runsBatch() ? move() : Mover.Report.NOTHING;
            report.failures().forEach(failure -> warnings.add("not moved to the cloud tier: " + failure));
            return report.moved();
        } catch (OnefoldException e) {
            warnings.add("not all transitions could be applied: " + Failures.describe(e));
            return 0;
        }
    }

    public void settleRestores() throws IOException {
        interruptions.allow(() -> {
            link().settleRestores();
            return true;
        });
    }

    Push.Report push(PushRequest request, Consumer<String> notices) throws IOException {
        Site site = Site.of(request.site(), holding.engine(), holding.objects());
        request.files().check(site.objects());
        try (Cloud cloud = new S3Cloud(request.cloud(), request.keys())) {
            Opening opening =
                    Opening.of(cloud).telling(notices.andThen(this::note)).watched(this::advance);
            return jobs.track(
                    JobKind.TIERING,
                    () -> interruptions.allow(() -> request.files().run(site.join(opening, request.tariffs()), site)),
                    JobOutcome::of);
        }
    }

    @Override
    public void close() {
        lock.lock();
        try {
            if (link != null) {
                link.close();
            }
        } finally {
            lock.unlock();
        }
    }
}
