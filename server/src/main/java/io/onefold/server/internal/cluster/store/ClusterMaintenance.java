package io.onefold.server.internal.cluster.store;

import io.onefold.core.CollectionReport;
import io.onefold.core.DamageReport;
import io.onefold.core.Maintenance;
import io.onefold.core.OnefoldException;
import io.onefold.core.Secret;
import io.onefold.server.internal.cluster.collect.Coordinator;
import io.onefold.server.internal.cluster.collect.Report;
import io.onefold.server.internal.cluster.heal.Scrubber;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** The cluster's collections and checks, at one pace. Any node can lead them, and all take part. */
record ClusterMaintenance(Coordinator coordinator, Scrubber scrubber, double share, Consumer<Progress> watcher)
        implements Maintenance {
    private record Findings(
            long checkedBytes, long problemCount, long repairedCount, List<String> problems, boolean isReadable)
            implements DamageReport {
        @Override
        public List<String> affectedNames() {
            return List.of();
        }
    }

    @Override
    public Maintenance throttled(double next) {
        if (!(next > 0 && next <= 1)) {
            throw new IllegalArgumentException("a share of the time is above 0 and up to 1, not " + next);
        }
        return new ClusterMaintenance(coordinator, scrubber, next, watcher);
    }

    @Override
    public Maintenance watched(Consumer<Progress> next) {
        return new ClusterMaintenance(coordinator, scrubber, share, next);
    }

    @Override
    public CollectionReport collect(Duration patience) throws IOException {
        return coordinator.collect(patience, share, watcher);
    }

    @Override
    public DamageReport verify() throws IOException {
        return inspect(false);
    }

    @Override
    public DamageReport scrub() throws IOException {
        return inspect(true);
    }

    /** What a lost node or disk held is rebuilt without being asked for. */
    @Override
    public DamageReport repair() throws IOException {
        return inspect(true);
    }

    private DamageReport inspect(boolean mend) throws IOException {
        Report packs = scrubber.scrub(mend, share, watcher);
        watcher.accept(Progress.of("following references"));
        Report losses = coordinator.trace(share);
        Report all = packs.plus(losses);
        return new Findings(
                all.checkedBytes(),
                all.problemCount(),
                all.repairedCount(),
                all.problems(),
                losses.problemCount() == 0);
    }

    @Override
    public void changeSecret(Secret secret) throws OnefoldException {
        throw new OnefoldException(
                "each node of a cluster keeps the key under a secret of its own: change that with the node stopped");
    }
}
