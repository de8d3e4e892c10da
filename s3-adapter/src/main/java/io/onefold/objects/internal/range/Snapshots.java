package io.onefold.objects.internal.range;

import io.onefold.core.Address;
import io.onefold.core.Onefold;
import io.onefold.core.Session;
import io.onefold.objects.internal.session.Sessions;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.TableState;
import io.onefold.objects.internal.tree.NodeCache;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes snapshots, and keeps in memory what the latest layout names: its base, and two generations of logs at most. */
final class Snapshots {
    private record Loaded(@Nullable Address root, Layout layout, TableState base, Map<Long, List<RangeLog>> logs) {}

    private final Onefold store;
    private final Peers peers;
    private final NodeCache nodes;
    private final ReentrantLock loading = new ReentrantLock();
    private volatile @Nullable Loaded latest;

    Snapshots(Onefold store, Peers peers, NodeCache nodes) {
        this.store = store;
        this.peers = peers;
        this.nodes = nodes;
    }

    NodeCache nodes() {
        return nodes;
    }

    /** Shows every commit that has ended. */
    Snapshot current(Session session) throws IOException {
        peers.cluster().catchUp();
        return take(session, true);
    }

    /** Shows what this node has heard, and asks no majority. */
    Snapshot heard(Session session) throws IOException {
        return take(session, false);
    }

    /** Runs {@code work} on what this node has heard, in a session of its own, and again if that expires. */
    <T> T withHeard(Table.Work<Snapshot, T> work) throws IOException {
        return Sessions.retrying(() -> {
            try (Session session = store.session()) {
                return work.apply(heard(session));
            }
        });
    }

    /** Null if this node has none of it. */
    @Nullable
    RangeLog log(long generation, int range) {
        Loaded loaded = latest;
        List<RangeLog> logs = loaded == null ? null : loaded.logs.get(generation);
        return logs == null || range >= logs.size() ? null : logs.get(range);
    }

    private Snapshot take(Session session, boolean isCurrent) throws IOException {
        Map<String, Address> roots = peers.cluster().roots();
        Loaded loaded = latest;
        if (loaded == null || !Objects.equals(loaded.root, roots.get(Table.ROOT))) {
            loading.lock();
            try {
                // Roots never go back, so neither does what is loaded under the lock.
                roots = peers.cluster().roots();
                loaded = load(session, roots.get(Table.ROOT), latest);
                latest = loaded;
            } finally {
                loading.unlock();
            }
        }
        MergePlan merge = loaded.layout.merge();
        return new Snapshot(
                session,
                roots,
                loaded.layout,
                loaded.base,
                loaded.base.layers(nodes, session),
                generation(loaded, loaded.layout.active(), roots, session),
                merge == null ? null : generation(loaded, merge.ranges(), roots, session),
                isCurrent);
    }

    private Generation generation(Loaded loaded, Ranges ranges, Map<String, Address> roots, Session session) {
        return new Generation(
                ranges, Objects.requireNonNull(loaded.logs.get(ranges.generation())), roots, peers, session);
    }

    private static Loaded load(Session session, @Nullable Address root, @Nullable Loaded before) throws IOException {
        if (before != null && Objects.equals(before.root, root)) {
            return before;
        }
        Layout layout = Layout.read(session, root);
        Address base = layout.base();
        TableState state;
        if (before != null && Objects.equals(before.layout.base(), base)) {
            state = before.base;
        } else {
            state = base == null ? TableState.EMPTY : TableState.read(session, base);
        }
        Map<Long, List<RangeLog>> logs = new HashMap<>();
        MergePlan merge = layout.merge();
        for (Ranges ranges : merge == null ? List.of(layout.active()) : List.of(layout.active(), merge.ranges())) {
            long generation = ranges.generation();
            List<RangeLog> kept = before == null ? null : before.logs.get(generation);
            logs.put(
                    generation,
                    kept != null
                            ? kept
                            : IntStream.range(0, ranges.size())
                                    .mapToObj(range -> new RangeLog(generation, range))
                                    .toList());
        }
        return new Loaded(root, layout, state, logs);
    }
}
