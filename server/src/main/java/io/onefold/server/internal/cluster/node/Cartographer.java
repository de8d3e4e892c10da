package io.onefold.server.internal.cluster.node;

import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.Component;
import io.onefold.server.internal.cluster.control.Group;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.control.Transfer;
import io.onefold.server.internal.storage.GroupMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Draws the group map. {@code isUp} says which sites answer. */
record Cartographer(Layout layout, int dataFragments, Predicate<Site> isUp) {
    private static final int MAX_MOVES = 100;

    /** Where a node has several letters for one group, the later of these is shown. */
    private static final String BY_WEIGHT = ".wpiord";

    GroupMap draw() {
        Map<Id, StringBuilder> cells = new LinkedHashMap<>();
        layout.members()
                .keySet()
                .forEach(node -> cells.put(
                        node, new StringBuilder(".".repeat(layout.groups().size()))));
        List<GroupMap.Move> moves = new ArrayList<>();
        for (int group = 0; group < layout.groups().size(); group++) {
            List<Component> components = layout.groups().get(group).components();
            for (int number = 0; number < components.size(); number++) {
                Component component = components.get(number);
                mark(cells.get(component.site().node()), group, letterOf(component));
                Transfer transfer = component.transfer();
                if (transfer != null) {
                    mark(cells.get(transfer.to().node()), group, isUp.test(transfer.to()) ? 'i' : 'd');
                }
                moveOf(group, number, component)
                        .filter(move -> moves.size() < MAX_MOVES)
                        .ifPresent(moves::add);
            }
        }
        return new GroupMap(
                layout.groups().stream().map(this::spareIn).toList(),
                cells.entrySet().stream()
                        .map(row -> new GroupMap.Row(
                                row.getKey().toString(), row.getValue().toString()))
                        .toList(),
                moves);
    }

    private int spareIn(Group group) {
        return (int) group.components().stream().filter(this::isReadable).count() - dataFragments;
    }

    private boolean isReadable(Component component) {
        return component.whole() && isUp.test(component.site());
    }

    private char letterOf(Component component) {
        if (!isUp.test(component.site())) {
            return 'd';
        } else if (!component.whole()) {
            return 'r';
        } else if (component.transfer() != null) {
            return 'o';
        }
        return Overview.isAway(component) ? 'p' : 'w';
    }

    private static void mark(@Nullable StringBuilder row, int group, char letter) {
        if (row != null && BY_WEIGHT.indexOf(letter) > BY_WEIGHT.indexOf(row.charAt(group))) {
            row.setCharAt(group, letter);
        }
    }

    private Optional<GroupMap.Move> moveOf(int group, int number, Component component) {
        Transfer transfer = component.transfer();
        String holder = component.site().node().toString();
        if (transfer != null) {
            return Optional.of(new GroupMap.Move(
                    group,
                    number,
                    isReadable(component) ? holder : null,
                    transfer.to().node().toString(),
                    transfer.ready()));
        }
        return component.whole() || !isUp.test(component.site())
                ? Optional.empty()
                : Optional.of(new GroupMap.Move(group, number, null, holder, false));
    }
}
