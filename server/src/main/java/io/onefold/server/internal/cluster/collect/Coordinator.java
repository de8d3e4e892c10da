package io.onefold.server.internal.cluster.collect;

import io.onefold.core.CollectionReport;
import io.onefold.core.Maintenance;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.ClusterState;
import io.onefold.server.internal.cluster.control.Command;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Sweep;
import io.onefold.server.internal.cluster.control.SweepCommand;
import io.onefold.server.internal.cluster.pack.SmallCommits;
import io.onefold.server.internal.cluster.rpc.Jobs;
import io.onefold.server.internal.cluster.rpc.Rpc;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** Leads a collection from any node. There is one at a time in the cluster. */
public final class Coordinator {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final long MAX_PATIENCE_MILLIS = Duration.ofDays(365).toMillis();
    private static final int COMPACT_INDEX_DIVISOR = 4;

    private record Outcome(long liveBlocks, long removedBlocks, long freedBytes, List<String> warnings)
            implements CollectionReport {}

    private interface Work<T> {
        T in(Stewards collection) throws IOException;
    }

    private final Rpc rpc;
    private final Control control;
    private final Jobs jobs;
    private final SmallCommits small;
    private final ReentrantLock leading = new ReentrantLock();

    public Coordinator(Rpc rpc, Jobs jobs, SmallCommits small) {
        this.rpc = rpc;
        this.control = rpc.control();
        this.jobs = jobs;
        this.small = small;
    }

    /** Ends a collection that this node began and no longer leads, since it could not say so at the time. */
    public void endOrphan() throws IOException {
        if (leading.tryLock()) {
            try {
                endOwn();
            } finally {
                leading.unlock();
            }
        }
    }

    private void endOwn() throws IOException {
        Sweep sweep = control.state().sweep();
        Sweep.Run run = sweep.run();
        if (run != null && run.coordinator().equals(control.self())) {
            control.submit(new SweepCommand.End(sweep.epoch()));
        }
    }

    private <T> T lead(double share, Work<T> work) throws IOException {
        while (!leading.tryLock()) {
            pause();
        }
        try (Closeable end = this::endOwn) {
            return work.in(begin(share));
        } finally {
            leading.unlock();
        }
    }

    private void pause() throws IOException {
        rpc.chores().requireRunning();
        rpc.clock().sleep(POLL);
    }

    private Stewards begin(double share) throws IOException {
        while (true) {
            ClusterState state = control.latest();
            if (!state.open() || !state.layout().isUp(control.self())) {
                throw new StoreUnavailableException("the cluster is not ready for a collection");
            }
            endOwn();
            long epoch = state.sweep().epoch() + 1;
            if (state.sweep().run() == null && control.submit(new SweepCommand.Begin(control.self(), epoch - 1))) {
                Marks marks = new Marks(rpc, epoch);
                return new Stewards(jobs, marks, marks.run(), share);
            }
            pause();
        }
    }

    /** Follows everything from the roots, and reports what cannot be read. */
    public Report trace(double share) throws IOException {
        return lead(share, collection -> {
            collection.offerRoots();
            return collection.mark(Marker.Mode.CHECK).stream()
                    .map(Marker.Progress::findings)
                    .reduce(Report.NONE, Report::plus);
        });
    }

    public CollectionReport collect(Duration patience, double share, Consumer<Maintenance.Progress> watcher)
            throws IOException {
        return lead(share, collection -> {
            long epoch = collection.epoch();
            watcher.accept(Maintenance.Progress.of("following references"));
            erase(collection, control.state().sweep().dead());
            collection.onAll(Steward.SEAL, new Steward.Epoch(epoch));
            collection.onAll(Steward.LIST, new Steward.Epoch(epoch));
            collection.offerRoots();
            long live = collection.mark(Marker.Mode.ROOTS).stream()
                    .mapToLong(Marker.Progress::liveBlocks)
                    .sum();
            watcher.accept(Maintenance.Progress.of("waiting for earlier reads and writes"));
            collection.onAll(
                    Steward.END_EPOCH,
                    new Steward.Waiting(epoch, Math.min(MAX_PATIENCE_MILLIS, TimeUnit.MILLISECONDS.convert(patience))));
            return sweep(collection, live, watcher);
        });
    }

    private CollectionReport sweep(Stewards collection, long live, Consumer<Maintenance.Progress> watcher)
            throws IOException {
        boolean exposed = control.layout().owesRepairs(control.erasure());
        long removed = 0;
        long freed = 0;
        long damaged = 0;
        for (boolean last = false; !last; ) {
            watcher.accept(new Maintenance.Progress("removing garbage", removed, 0, "blocks"));
            collection.hearPins();
            List<PackSweeper.Round> rounds =
                    collection.onAll(Steward.PREPARE, new Steward.Preparing(collection.epoch(), exposed));
            last = rounds.stream().allMatch(PackSweeper.Round::last);
            Steward.Erased erased = erase(
                    collection,
                    bury(
                            collection,
                            rounds.stream()
                                    .flatMap(round -> round.candidates().stream())
                                    .toList()));
            removed += erased.blocks();
            freed += erased.bytes()
                    - rounds.stream().mapToLong(PackSweeper.Round::writtenBytes).sum();
            damaged +=
                    rounds.stream().mapToLong(PackSweeper.Round::damagedPacks).sum();
        }
        if (removed * COMPACT_INDEX_DIVISOR > live) {
            collection.onAll(Steward.COMPACT_INDEX, new Steward.Epoch(collection.epoch()));
        }
        List<String> warnings = new ArrayList<>();
        if (exposed) {
            warnings.add("repairs are owed, so only packs that are all garbage were deleted");
        }
        if (damaged > 0) {
            warnings.add(damaged + " damaged packs stay, since data in them is needed: verify the store");
        }
        return new Outcome(live, removed, freed, warnings);
    }

    /**
     * A writer pins a block and then looks whether its pack is doomed; a node hears of the doom and then hands in its pins. So
     * either the pin is marked here, or the writer has stored the block again.
     */
    private SortedSet<Id> bury(Stewards collection, List<Id> candidates) throws IOException {
        SortedSet<Id> dead = new TreeSet<>();
        if (candidates.isEmpty()) {
            return dead;
        }
        SortedSet<Id> doomed = new TreeSet<>(candidates);
        require(new SweepCommand.Doom(collection.epoch(), doomed));
        doomed.removeAll(Set.copyOf(collection.hearPins()));
        collection
                .onAll(Steward.CONFIRM, new Steward.Packs(collection.epoch(), List.copyOf(doomed)))
                .forEach(some -> dead.addAll(some.packs()));
        // The latest record of the roots may be in one of them.
        small.recordRoots();
        require(new SweepCommand.Bury(collection.epoch(), dead));
        return dead;
    }

    private Steward.Erased erase(Stewards collection, SortedSet<Id> dead) throws IOException {
        if (dead.isEmpty()) {
            return new Steward.Erased(0, 0);
        }
        List<Steward.Erased> all =
                collection.onAll(Steward.ERASE, new Steward.Packs(collection.epoch(), List.copyOf(dead)));
        require(new SweepCommand.Forget(dead, false));
        return new Steward.Erased(
                all.stream().mapToLong(Steward.Erased::bytes).sum(),
                all.stream().mapToLong(Steward.Erased::blocks).sum());
    }

    private void require(Command command) throws IOException {
        if (!control.submit(command)) {
            throw Steward.ended();
        }
    }
}
