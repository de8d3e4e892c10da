package io.onefold.server.internal.cluster.lead;

import io.onefold.core.internal.format.Id;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Broken links between nodes that all answer the leader. A write needs every node that is up, so one end of each must be down.
 *
 * @param unreachable for each node that answers, those that it cannot call
 */
record Cuts(Map<Id, List<Id>> unreachable) {
    /** The nodes that it cannot call, or that cannot call it. */
    List<Id> partedFrom(Id node) {
        return unreachable.keySet().stream()
                .filter(other -> fails(node, other) || fails(other, node))
                .toList();
    }

    /** The node to do without: that with the most broken links. It is the leader only if no other has as many. */
    Optional<Id> culprit(Predicate<Id> isUp, Id leader) {
        return complainers()
                .flatMap(caller -> Stream.concat(Stream.of(caller), partedFrom(caller).stream()))
                .distinct()
                .filter(node -> isUp.test(node) && partedFrom(node).stream().anyMatch(isUp))
                .max(Comparator.<Id>comparingInt(node -> partedFrom(node).size())
                        .thenComparing(node -> !node.equals(leader))
                        .thenComparing(node -> complainers().anyMatch(caller -> fails(caller, node))));
    }

    private Stream<Id> complainers() {
        return unreachable.entrySet().stream()
                .filter(each -> each.getValue().stream().anyMatch(unreachable::containsKey))
                .map(Map.Entry::getKey);
    }

    private boolean fails(Id caller, Id callee) {
        return unreachable.containsKey(callee)
                && unreachable.getOrDefault(caller, List.of()).contains(callee);
    }
}
