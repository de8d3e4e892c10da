package io.onefold.objects.internal.range;

import io.onefold.core.Address;
import io.onefold.core.RootChange;
import io.onefold.core.Session;
import io.onefold.objects.internal.session.Sessions;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.TableSettings;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Builds the parts of merges that this node is asked for, each once however many nodes ask. */
final class PartBuilder {
    private final Cluster cluster;
    private final Snapshots snapshots;
    private final TableSettings settings;
    private final ReentrantLock lock = new ReentrantLock();
    private final SequencedMap<Message.Build, CompletableFuture<Verdict>> running = new LinkedHashMap<>();
    private boolean isClosed;

    PartBuilder(Cluster cluster, Snapshots snapshots, TableSettings settings) {
        this.cluster = cluster;
        this.snapshots = snapshots;
        this.settings = settings;
    }

    /** Completes once the part is under its root or no longer needed, or with the failure. */
    CompletableFuture<Verdict> start(Message.Build build) {
        CompletableFuture<Verdict> job = new CompletableFuture<>();
        lock.lock();
        try {
            if (isClosed) {
                return CompletableFuture.failedFuture(Table.closedException());
            }
            CompletableFuture<Verdict> known = running.putIfAbsent(build, job);
            if (known != null) {
                return known;
            }
        } finally {
            lock.unlock();
        }
        cluster.start("onefold-objects-part", () -> run(build, job));
        return job;
    }

    /** Waits for those that have begun. */
    void close() {
        List<CompletableFuture<Verdict>> jobs;
        lock.lock();
        try {
            isClosed = true;
            jobs = List.copyOf(running.values());
        } finally {
            lock.unlock();
        }
        jobs.forEach(job -> job.exceptionally(failure -> Verdict.DECLINED).join());
    }

    private void run(Message.Build build, CompletableFuture<Verdict> job) {
        Throwable failure = null;
        try {
            snapshots.withHeard(snapshot -> build(snapshot, build));
        } catch (Throwable cause) {
            failure = cause;
        }
        lock.lock();
        try {
            running.remove(build);
        } finally {
            lock.unlock();
        }
        if (failure == null) {
            job.complete(Verdict.DONE);
        } else {
            job.completeExceptionally(failure);
        }
    }

    private boolean build(Snapshot snapshot, Message.Build build) throws IOException {
        MergePlan plan = planLacking(snapshot, build);
        if (plan == null) {
            return false;
        }
        Session session = snapshot.session();
        Part part = Part.build(snapshot, plan, build.part(), snapshots.nodes(), settings.nodeEntries());
        Address built = Sessions.writeOverKept(session, part.toBlock());
        return Sessions.retrying(() -> publish(session, build, built));
    }

    /** The guard on the layout keeps a late part from staying behind once its merge is over. */
    private boolean publish(Session session, Message.Build build, Address built) throws IOException {
        while (true) {
            session.renew();
            Snapshot snapshot = snapshots.heard(session);
            MergePlan plan = planLacking(snapshot, build);
            if (plan == null) {
                return false;
            }
            List<RootChange> changes =
                    List.of(snapshot.guard(Table.ROOT), snapshot.change(plan.rootName(build.part()), built));
            if (cluster.commit(session, changes, List.of()) == Cluster.Outcome.COMMITTED) {
                return true;
            }
        }
    }

    /** Null if the part is not needed any more. */
    private static @Nullable MergePlan planLacking(Snapshot snapshot, Message.Build build) {
        MergePlan plan = snapshot.layout().mergeOf(build.generation());
        return plan == null || snapshot.roots().containsKey(plan.rootName(build.part())) ? null : plan;
    }
}
