package io.onefold.server.internal.cluster.control;

import io.onefold.core.internal.format.Id;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The steps of a collection that all nodes must agree on, and the list of damaged packs. */
public sealed interface SweepCommand extends Command {
    /** Starts the epoch after {@code lastEpoch}. */
    record Begin(Id coordinator, long lastEpoch) implements SweepCommand {
        @Override
        public @Nullable ClusterState applyTo(ClusterState state) {
            Layout layout = state.layout();
            Sweep sweep = state.sweep();
            if (!state.open() || sweep.run() != null || sweep.epoch() != lastEpoch || !layout.isUp(coordinator)) {
                return null;
            }
            List<Id> stewards = new ArrayList<>();
            for (Group group : layout.groups()) {
                List<Id> holders = layout.currentIn(group);
                stewards.add(holders.isEmpty() ? coordinator : holders.getFirst());
            }
            Sweep.Run run = new Sweep.Run(
                    coordinator,
                    layout.upNodes(),
                    stewards,
                    List.copyOf(state.roots().targets().values()));
            return state.with(
                    new Sweep(lastEpoch + 1, run, sweep.doomed(), sweep.dead(), sweep.changes(), sweep.seals()));
        }
    }

    record Doom(long epoch, SortedSet<Id> packs) implements SweepCommand {
        @Override
        public @Nullable ClusterState applyTo(ClusterState state) {
            Sweep sweep = state.sweep();
            return sweep.isRunning(epoch) && sweep.doomed().isEmpty()
                    ? state.with(sweep.with(packs, sweep.dead()))
                    : null;
        }
    }

    /** Declares some of the doomed packs dead and spares the others. The nodes that were not asked lose their sessions. */
    record Bury(long epoch, SortedSet<Id> packs) implements SweepCommand {
        @Override
        public @Nullable ClusterState applyTo(ClusterState state) {
            Sweep sweep = state.sweep();
            Sweep.Run run = sweep.run();
            if (run == null || sweep.epoch() != epoch || !sweep.doomed().containsAll(packs)) {
                return null;
            }
            ClusterState next = state.with(sweep.with(new TreeSet<>(), ClusterState.plus(sweep.dead(), packs)));
            for (Member member : state.layout().members().values()) {
                if (!packs.isEmpty() && !run.nodes().contains(member.id())) {
                    next = next.with(
                            Outages.with(next.layout(), member.with(member.up(), member.fate(), member.fence() + 1)));
                }
            }
            return next;
        }
    }

    /** Declares small packs dead, if no collection can have touched their copy since a node last saw that standing. */
    record Supersede(Id node, long fence, long changes, SortedSet<Id> packs) implements SweepCommand {
        @Override
        public @Nullable ClusterState applyTo(ClusterState state) {
            Sweep sweep = state.sweep();
            Member member = state.layout().members().get(node);
            return member != null && member.fence() == fence && sweep.changes() == changes
                    ? state.with(sweep.afterSeal(ClusterState.plus(sweep.dead(), packs)))
                    : null;
        }
    }

    /** Says that dead packs, which may all be {@code small}, have been deleted. */
    record Forget(SortedSet<Id> packs, boolean small) implements SweepCommand {
        @Override
        public ClusterState applyTo(ClusterState state) {
            Sweep sweep = state.sweep();
            SortedSet<Id> dead = ClusterState.minus(sweep.dead(), packs);
            return state.with(small ? sweep.afterSeal(dead) : sweep.with(sweep.doomed(), dead))
                    .withDamaged(ClusterState.minus(state.damaged(), packs));
        }
    }

    record End(long epoch) implements SweepCommand {
        @Override
        public @Nullable ClusterState applyTo(ClusterState state) {
            return state.sweep().isRunning(epoch) ? state.with(state.sweep().ended()) : null;
        }
    }

    record SetDamaged(Id pack, boolean damaged) implements SweepCommand {
        /** Past this, a pack's own checksums must tell. */
        private static final int MAX_DAMAGED = 100_000;

        @Override
        public @Nullable ClusterState applyTo(ClusterState state) {
            if (damaged == state.damaged().contains(pack)
                    || (damaged && state.damaged().size() >= MAX_DAMAGED)) {
                return null;
            }
            return state.withDamaged(
                    damaged
                            ? ClusterState.plus(state.damaged(), List.of(pack))
                            : ClusterState.minus(state.damaged(), List.of(pack)));
        }
    }
}
