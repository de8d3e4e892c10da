package io.onefold.server.internal.cluster.control;

import io.onefold.core.internal.format.Id;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Derives, from a change of a member, which components and copies of the index miss writes from now on, and which get them again. */
record Outages(Layout before, Layout after) {
    static Layout with(Layout before, Member changed) {
        SortedMap<Id, Member> members = new TreeMap<>(before.members());
        Member old = members.put(changed.id(), changed);
        Layout after = new Layout(before.version() + 1, members, before.groups(), before.aim(), before.failures());
        boolean failed = old != null
                && old.disks().stream()
                        .map(disk -> new Site(old.id(), disk.id()))
                        .anyMatch(site -> before.isUp(site) && !after.isUp(site))
                && before.holdsAnything(old.id());
        return new Layout(
                after.version(),
                members,
                Transfer.settle(
                        before.groups().stream()
                                .map(new Outages(before, after)::adjust)
                                .toList(),
                        after.version()),
                before.aim(),
                before.failures() + (failed ? 1 : 0));
    }

    private Group adjust(Group group) {
        List<Component> components =
                group.components().stream().map(this::adjust).toList();
        List<IndexCopy> index =
                withoutAbsent(after, group.index().stream().map(this::adjust).toList(), after.version());
        boolean turned = group.index().stream().anyMatch(copy -> before.isUp(copy.node()) != after.isUp(copy.node()));
        return !turned && components.equals(group.components()) && index.equals(group.index())
                ? group
                : new Group(after.version(), components, index);
    }

    private Component adjust(Component component) {
        if (component.sites().stream().allMatch(site -> before.isUp(site) == after.isUp(site))) {
            return component;
        }
        Transfer transfer = component.transfer();
        // A site that is back may hold what the target could not get without it, and will delete that after the move.
        boolean isBack = !before.isUp(component.site()) && after.isUp(component.site());
        return new Component(
                component.site(),
                transfer != null && after.isUp(transfer.to()) ? transfer.with(transfer.ready() && !isBack) : null,
                component.home(),
                component.whole() && after.isUp(component.site()),
                after.version());
    }

    private IndexCopy adjust(IndexCopy copy) {
        Member now = after.member(copy.node());
        IndexCopy.State fetching = now.up() ? IndexCopy.State.JOINING : IndexCopy.State.STALE;
        if (!now.index().equals(before.member(copy.node()).index())) {
            return new IndexCopy(copy.node(), fetching, 0, after.version());
        }
        return copy.state() == IndexCopy.State.CURRENT || copy.state() == fetching
                ? copy
                : new IndexCopy(copy.node(), fetching, copy.lacksFrom(), after.version());
    }

    /** Lets writes go on without the current copies that are down, unless no other is current: those stay so, and writes wait. */
    static List<IndexCopy> withoutAbsent(Layout layout, List<IndexCopy> copies, long version) {
        if (copies.stream().noneMatch(copy -> copy.state() == IndexCopy.State.CURRENT && layout.isUp(copy.node()))) {
            return copies;
        }
        return copies.stream()
                .map(copy -> copy.state() == IndexCopy.State.CURRENT && !layout.isUp(copy.node())
                        ? new IndexCopy(copy.node(), IndexCopy.State.STALE, version, version)
                        : copy)
                .toList();
    }
}
