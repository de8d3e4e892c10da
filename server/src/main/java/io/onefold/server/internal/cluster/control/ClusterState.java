package io.onefold.server.internal.cluster.control;

import io.onefold.core.internal.format.Id;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * All that Raft holds.
 *
 * @param version how many commands have changed it
 * @param open false until the roots are known: while the cluster forms, takes in a store, or recovers
 * @param damaged packs that have given wrong bytes
 * @param retired nodes that were removed, and may not come back
 */
public record ClusterState(
        long version,
        boolean open,
        Layout layout,
        RootSet roots,
        Sweep sweep,
        SortedSet<Id> damaged,
        SortedSet<Id> retired) {
    public static final ClusterState EMPTY =
            new ClusterState(0, false, Layout.EMPTY, RootSet.EMPTY, Sweep.NONE, new TreeSet<>(), new TreeSet<>());

    /** Whether every collection that could delete what a ticket's session relies on has heard of that session's pins. */
    public boolean honours(Ticket ticket) {
        Member member = layout.members().get(ticket.node());
        Sweep.Run run = sweep.run();
        return member != null
                && member.fence() == ticket.fence()
                && ticket.epoch() == sweep.epoch()
                && (run == null || run.nodes().contains(ticket.node()));
    }

    ClusterState with(Layout next) {
        return new ClusterState(version + 1, open, next, roots, sweep, damaged, retired);
    }

    ClusterState with(RootSet next) {
        return new ClusterState(version + 1, true, layout, next, sweep, damaged, retired);
    }

    ClusterState with(Sweep next) {
        return new ClusterState(version + 1, open, layout, roots, next, damaged, retired);
    }

    ClusterState withDamaged(SortedSet<Id> next) {
        return new ClusterState(version + 1, open, layout, roots, sweep, next, retired);
    }

    ClusterState withRetired(Id node) {
        return new ClusterState(version + 1, open, layout, roots, sweep, damaged, plus(retired, List.of(node)));
    }

    static SortedSet<Id> plus(SortedSet<Id> ids, Collection<Id> more) {
        SortedSet<Id> sum = new TreeSet<>(ids);
        sum.addAll(more);
        return sum;
    }

    static SortedSet<Id> minus(SortedSet<Id> ids, Collection<Id> less) {
        SortedSet<Id> rest = new TreeSet<>(ids);
        rest.removeAll(Set.copyOf(less));
        return rest;
    }
}
