package io.onefold.server.internal.cluster.control;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A component's move. Writes go to both ends meanwhile.
 *
 * @param step the moves with this number take effect together, or not at all
 * @param moves how many those are
 * @param ready whether {@code to} has all that the component should
 */
public record Transfer(Site to, long step, int moves, boolean ready) {
    Transfer with(boolean isReady) {
        return new Transfer(to, step, moves, isReady);
    }

    /** Switches the steps whose moves are all ready, and gives up those that have lost one. */
    static List<Group> settle(List<Group> groups, long version) {
        Map<Long, List<Transfer>> steps = groups.stream()
                .flatMap(group -> group.components().stream())
                .flatMap(component -> Stream.ofNullable(component.transfer()))
                .collect(Collectors.groupingBy(Transfer::step));
        List<Group> settled = new ArrayList<>();
        for (Group group : groups) {
            Group next = group;
            for (int index = 0; index < group.components().size(); index++) {
                Component component = group.components().get(index);
                Transfer transfer = component.transfer();
                if (transfer == null) {
                    continue;
                }
                List<Transfer> step = requireNonNull(steps.get(transfer.step));
                if (step.size() != transfer.moves) {
                    next = next.withComponent(index, component.with(null, version), version);
                } else if (step.stream().allMatch(Transfer::ready)) {
                    next = next.withComponent(
                            index, new Component(transfer.to, null, component.home(), true, version), version);
                }
            }
            settled.add(next);
        }
        return settled;
    }
}
