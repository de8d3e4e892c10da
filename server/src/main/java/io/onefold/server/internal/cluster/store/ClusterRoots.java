package io.onefold.server.internal.cluster.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.Address;
import io.onefold.core.OnefoldException;
import io.onefold.core.RootChange;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.storage.Roots;
import io.onefold.objects.internal.range.Cluster;
import io.onefold.server.internal.cluster.collect.Witness;
import io.onefold.server.internal.cluster.control.ClusterState;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.RootCommand;
import io.onefold.server.internal.cluster.control.RootSet;
import io.onefold.server.internal.cluster.control.Ticket;
import io.onefold.server.internal.cluster.pack.SmallCommits;
import io.onefold.server.internal.cluster.rpc.Rpc;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The roots, which Raft holds. A change is recorded in a pack too before it is acknowledged. */
public final class ClusterRoots implements Roots {
    private static final int ATTEMPTS = 100;
    private static final Duration PAUSE = Duration.ofMillis(50);

    private final Rpc rpc;
    private final Control control;
    private final SmallCommits small;
    private final Supplier<Witness> witness;

    ClusterRoots(Rpc rpc, SmallCommits small, Supplier<Witness> witness) {
        this.rpc = rpc;
        this.control = rpc.control();
        this.small = small;
        this.witness = witness;
    }

    RootSet latest() throws IOException {
        return requireOpen(control.latest()).roots();
    }

    private static ClusterState requireOpen(ClusterState state) throws StoreUnavailableException {
        if (!state.open()) {
            throw new StoreUnavailableException("the cluster is still forming, taking in a store, or recovering");
        }
        return state;
    }

    @Override
    public Optional<Address> get(String name) throws IOException {
        return Optional.ofNullable(latest().targets().get(name));
    }

    @Override
    public List<String> list(String prefix, String after, int limit) throws IOException {
        Comparator<String> order = Comparator.comparing(name -> name.getBytes(UTF_8), Arrays::compareUnsigned);
        return latest().targets().keySet().stream()
                .filter(name -> name.startsWith(prefix) && order.compare(name, after) > 0)
                .sorted(order)
                .limit(limit)
                .toList();
    }

    @Override
    public boolean compareAndSet(List<RootChange> changes, List<StoredBlock> carried) throws IOException {
        return compareAndSet(changes, carried, () -> {});
    }

    @Override
    public boolean compareAndSet(List<RootChange> changes, List<StoredBlock> carried, Writers writers)
            throws IOException {
        if (!carried.isEmpty()) {
            small.append(carried);
        }
        return commit(changes, writers, List.of()) == Cluster.Outcome.COMMITTED;
    }

    /** All that the targets reach must be durable. */
    Cluster.Outcome commit(List<RootChange> changes, Writers writers, List<Ticket> others) throws IOException {
        if (control.state().roots().targets().size() >= RootSet.MAX_ROOTS
                && changes.stream().anyMatch(change -> change.expected() == null && change.target() != null)) {
            throw new OnefoldException(
                    "a cluster holds at most " + RootSet.MAX_ROOTS + " roots: store objects instead");
        }
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            List<Ticket> tickets = Stream.concat(Stream.of(witness.get().ticket(writers)), others.stream())
                    .distinct()
                    .toList();
            if (control.submit(new RootCommand.Commit(changes, tickets))) {
                small.recordRoots();
                return Cluster.Outcome.COMMITTED;
            }
            ClusterState state = requireOpen(control.state());
            if (!state.roots().areAsExpected(changes)) {
                return Cluster.Outcome.ROOTS_CHANGED;
            }
            if (!others.stream().allMatch(state::honours)) {
                return Cluster.Outcome.STALE_TICKET;
            }
            if (!state.layout().isUp(control.self())) {
                rpc.clock().sleep(PAUSE);
            }
        }
        throw new StoreUnavailableException("the cluster has not taken this node back yet");
    }
}
