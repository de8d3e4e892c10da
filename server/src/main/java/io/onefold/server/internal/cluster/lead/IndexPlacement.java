package io.onefold.server.internal.cluster.lead;

import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.Absences;
import io.onefold.server.internal.cluster.control.Group;
import io.onefold.server.internal.cluster.control.GroupEdit;
import io.onefold.server.internal.cluster.control.IndexCopy;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Member;
import java.util.ArrayList;
import java.util.List;

/** Keeps each group's part of the index with its first M+1 components, which are the distinguished ones. */
final class IndexPlacement {
    private IndexPlacement() {}

    static List<GroupEdit> next(Layout layout, Erasure code, Absences absences) {
        List<GroupEdit> edits = new ArrayList<>();
        for (int number = 0; number < layout.groups().size(); number++) {
            Group group = layout.groups().get(number);
            List<Id> wanted = group.components().stream()
                    .map(component -> component.site().node())
                    .filter(node -> !absences.isGone(layout, node))
                    .distinct()
                    .limit(code.parity() + 1)
                    .toList();
            for (Id node : wanted) {
                if (layout.isUp(node) && group.indexOn(node).isEmpty()) {
                    edits.add(new GroupEdit.AddIndex(number, node));
                }
            }
            boolean isCovered = !wanted.isEmpty() && layout.currentIn(group).containsAll(wanted);
            for (IndexCopy copy : group.index()) {
                if (!wanted.contains(copy.node())
                        && (isCovered || layout.member(copy.node()).fate() == Member.Fate.LOST)) {
                    edits.add(new GroupEdit.DropIndex(number, copy.node()));
                }
            }
        }
        return edits;
    }
}
