package io.onefold.server.internal.cluster.control;

import io.onefold.core.internal.format.Id;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Changes where components and copies of the index are. */
public sealed interface MapCommand extends Command {
    /** Gives a new cluster its groups. What its disks hold already is not known, so nothing is whole unless they are {@code empty}. */
    record Found(List<List<Site>> sites, long aim, int indexCopies, boolean empty) implements MapCommand {
        @Override
        public @Nullable ClusterState applyTo(ClusterState state) {
            Layout layout = state.layout();
            if (!layout.groups().isEmpty()
                    || !sites.stream().flatMap(List::stream).allMatch(layout::isUp)) {
                return null;
            }
            long version = layout.version() + 1;
            IndexCopy.State start = empty ? IndexCopy.State.CURRENT : IndexCopy.State.JOINING;
            return state.with(layout.withGroups(
                    sites.stream()
                            .map(row -> new Group(
                                    version,
                                    row.stream()
                                            .map(site -> new Component(site, null, site, empty, version))
                                            .toList(),
                                    row.stream()
                                            .map(Site::node)
                                            .distinct()
                                            .limit(indexCopies)
                                            .map(node -> new IndexCopy(node, start, 0, version))
                                            .toList()))
                            .toList(),
                    aim));
        }
    }

    /** Sets the balancer's target. With twice as many groups as there are, each is split first. */
    record Aim(List<List<Site>> homes, long aim) implements MapCommand {
        @Override
        public @Nullable ClusterState applyTo(ClusterState state) {
            Layout layout = state.layout();
            int count = layout.groups().size();
            if ((homes.size() != count && (homes.size() != 2 * count || layout.isMoving()))
                    || !homes.stream().flatMap(List::stream).allMatch(site -> isStaying(layout, site.node()))) {
                return null;
            }
            List<Group> groups = new ArrayList<>();
            for (List<Site> row : homes) {
                Group old = layout.groups().get(groups.size() % count);
                List<Component> components = new ArrayList<>();
                for (Component each : old.components()) {
                    components.add(new Component(
                            each.site(), each.transfer(), row.get(components.size()), each.whole(), each.since()));
                }
                groups.add(new Group(old.changedAt(), List.copyOf(components), old.index()));
            }
            return state.with(layout.withGroups(groups, aim));
        }
    }

    /** Has every write that goes by an earlier map refused. */
    record Fence() implements MapCommand {
        @Override
        public ClusterState applyTo(ClusterState state) {
            Layout layout = state.layout();
            return state.with(layout.withGroups(
                    layout.groups().stream()
                            .map(group -> new Group(layout.version() + 1, group.components(), group.index()))
                            .toList(),
                    layout.aim()));
        }
    }

    /** Changes several groups. An edit that no longer fits is left out. */
    record Edit(List<GroupEdit> edits) implements MapCommand {
        @Override
        public @Nullable ClusterState applyTo(ClusterState state) {
            Layout layout = state.layout();
            List<Group> groups = new ArrayList<>(layout.groups());
            for (GroupEdit edit : edits) {
                groups.set(edit.group(), edit.applyTo(groups.get(edit.group()), layout, layout.version() + 1));
            }
            return groups.equals(layout.groups()) ? null : state.with(layout.withGroups(groups, layout.aim()));
        }
    }

    private static boolean isStaying(Layout layout, Id node) {
        return layout.members().containsKey(node) && layout.member(node).fate() == Member.Fate.STAYING;
    }
}
