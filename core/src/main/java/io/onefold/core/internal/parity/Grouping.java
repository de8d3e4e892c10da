package io.onefold.core.internal.parity;

import io.onefold.core.internal.parity.Contents.Group;
import io.onefold.core.internal.parity.Contents.SubFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The paper's sub-file exchange. A group costs as much parity as its largest sub-file, so sorting a window's sub-files and
 * taking K at a time costs least.
 *
 * @param window how many consecutive files exchange sub-files
 * @param mostOfOneFile how many of a file's sub-files may share a group
 */
public record Grouping(int window, int mostOfOneFile) {
    /** Sub-files with nothing to code are in no group. */
    List<Group> apply(List<SubFile> all, int width) {
        Map<Integer, List<SubFile>> windows = all.stream()
                .filter(part -> part.unique() > 0)
                .sorted(Comparator.comparingLong(SubFile::unique).reversed())
                .collect(Collectors.groupingBy(part -> part.file() / window, TreeMap::new, Collectors.toList()));
        List<List<SubFile>> groups = new ArrayList<>();
        for (List<SubFile> largestFirst : windows.values()) {
            List<List<SubFile>> open = new ArrayList<>();
            for (SubFile part : largestFirst) {
                int place = 0;
                while (place < open.size() && !admits(open.get(place), part)) {
                    place++;
                }
                if (place == open.size()) {
                    open.add(new ArrayList<>());
                    groups.add(open.getLast());
                }
                open.get(place).add(part);
                if (open.get(place).size() == width) {
                    open.remove(place);
                }
            }
        }
        return groups.stream().map(Group::new).toList();
    }

    private boolean admits(List<SubFile> group, SubFile part) {
        return group.stream().filter(other -> other.file() == part.file()).count() < mostOfOneFile;
    }
}
