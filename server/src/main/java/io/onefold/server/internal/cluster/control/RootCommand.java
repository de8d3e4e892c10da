package io.onefold.server.internal.cluster.control;

import io.onefold.core.RootChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Changes the roots. */
public sealed interface RootCommand extends Command {
    /** Gives a new or a recovered cluster its first roots. */
    record Open(RootSet roots) implements RootCommand {
        @Override
        public @Nullable ClusterState applyTo(ClusterState state) {
            return state.open() || state.layout().groups().isEmpty() ? null : state.with(roots);
        }
    }

    /** A compare-and-set, with a ticket for each session whose blocks the new roots may reach. */
    record Commit(List<RootChange> changes, List<Ticket> tickets) implements RootCommand {
        @Override
        public @Nullable ClusterState applyTo(ClusterState state) {
            return state.open()
                            && state.roots().areAsExpected(changes)
                            && tickets.stream().allMatch(state::honours)
                    ? state.with(state.roots().with(changes))
                    : null;
        }
    }
}
