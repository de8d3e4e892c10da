package io.onefold.server.internal.cluster.control;

import io.onefold.core.internal.format.Id;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes who is in the cluster, and who is up. */
public sealed interface MemberCommand extends Command {
    /** What a node says of itself when it starts, and when its disks or its index change. A disk that it leaves out has failed. */
    record Enrol(Id node, String address, String rack, List<Disk> disks, Id run, Id index) implements MemberCommand {
        @Override
        public @Nullable ClusterState applyTo(ClusterState state) {
            Member old = state.layout().members().get(node);
            if (state.retired().contains(node) || (old != null && old.fate() == Member.Fate.LOST)) {
                return null;
            }
            if (old == null) {
                return changed(state, new Member(node, address, rack, disks, run, index, true, Member.Fate.STAYING, 0));
            }
            return changed(
                    state,
                    new Member(node, address, rack, withMissing(old), run, index, old.up(), old.fate(), old.fence()));
        }

        public boolean isKnownTo(Member member) {
            return member.run().equals(run)
                    && member.index().equals(index)
                    && member.disks().equals(withMissing(member));
        }

        private List<Disk> withMissing(Member old) {
            return Stream.concat(
                            disks.stream(),
                            old.disks().stream()
                                    .filter(known -> disks.stream()
                                            .noneMatch(disk -> disk.id().equals(known.id())))
                                    .map(gone -> new Disk(gone.id(), gone.capacityBytes(), Disk.Health.FAILED)))
                    .toList();
        }
    }

    /** Writes go on without a node that is down, and what it holds is owed from then on. */
    record SetUp(Id node, Id run, boolean up) implements MemberCommand {
        @Override
        public @Nullable ClusterState applyTo(ClusterState state) {
            Member old = state.layout().members().get(node);
            return old == null || !old.run().equals(run) || old.up() == up || old.fate() == Member.Fate.LOST
                    ? null
                    : changed(state, old.with(up, old.fate(), old.fence()));
        }
    }

    /** Only a node that is down can be lost, and that is final. */
    record SetFate(Id node, Member.Fate fate) implements MemberCommand {
        @Override
        public @Nullable ClusterState applyTo(ClusterState state) {
            Member old = state.layout().members().get(node);
            return old == null || old.fate() == Member.Fate.LOST || (fate == Member.Fate.LOST && old.up())
                    ? null
                    : changed(state, old.with(old.up(), fate, old.fence()));
        }
    }

    /** Takes out a node that is on its way out and holds nothing. */
    record Retire(Id node) implements MemberCommand {
        @Override
        public @Nullable ClusterState applyTo(ClusterState state) {
            Layout layout = state.layout();
            Member old = layout.members().get(node);
            if (old == null || old.fate() == Member.Fate.STAYING || layout.holdsAnything(node)) {
                return null;
            }
            SortedMap<Id, Member> members = new TreeMap<>(layout.members());
            members.remove(node);
            return state.with(
                            new Layout(layout.version() + 1, members, layout.groups(), layout.aim(), layout.failures()))
                    .with(state.sweep().ended())
                    .withRetired(node);
        }
    }

    private static ClusterState changed(ClusterState state, Member member) {
        Member old = state.layout().members().get(member.id());
        boolean isHeardAsBefore =
                old != null && old.up() == member.up() && old.run().equals(member.run());
        ClusterState next = state.with(Outages.with(state.layout(), member));
        return isHeardAsBefore ? next : next.with(state.sweep().ended());
    }
}
