package io.onefold.server.internal.cluster.control;

import io.onefold.core.internal.format.Id;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a share of the packs and of the index is.
 *
 * @param changedAt a message about it that was sent under an older version of the map is refused
 */
public record Group(long changedAt, List<Component> components, List<IndexCopy> index) {
    public Optional<IndexCopy> indexOn(Id node) {
        return index.stream().filter(copy -> copy.node().equals(node)).findAny();
    }

    Group withComponent(int number, Component changed, long version) {
        List<Component> next = new ArrayList<>(components);
        next.set(number, changed);
        return new Group(version, List.copyOf(next), index);
    }

    /** Takes a node's copy out, and puts {@code copy} in unless that is null. */
    Group withIndex(Id node, @Nullable IndexCopy copy, long version) {
        return new Group(
                version,
                components,
                Stream.concat(index.stream().filter(each -> !each.node().equals(node)), Stream.ofNullable(copy))
                        .toList());
    }
}
