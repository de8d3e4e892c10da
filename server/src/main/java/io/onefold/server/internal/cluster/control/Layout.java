package io.onefold.server.internal.cluster.control;

import static java.util.Objects.requireNonNull;

import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Id;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The group map, with the members that it names. It has no groups until the founders have all enrolled.
 *
 * @param aim a digest of the disks for which the components' homes were planned
 * @param failures how many nodes and disks have gone down so far
 */
public record Layout(long version, SortedMap<Id, Member> members, List<Group> groups, long aim, int failures) {
    static final Layout EMPTY = new Layout(0, new TreeMap<>(), List.of(), 0, 0);

    public Member member(Id node) {
        return requireNonNull(members.get(node));
    }

    public boolean isUp(Id node) {
        Member member = members.get(node);
        return member != null && member.up();
    }

    public boolean isUp(Site site) {
        return isUp(site.node()) && member(site.node()).hasWorking(site.disk());
    }

    public List<Id> upNodes() {
        return members.keySet().stream().filter(this::isUp).toList();
    }

    /** How a message should name a node. */
    public String nameOf(Id node) {
        Member member = members.get(node);
        return member == null ? node.toString() : member.address();
    }

    public Span span(int group) {
        return new Span(group, groups.size());
    }

    public int numberOf(long firstBits) {
        return Span.groupOf(firstBits, groups.size());
    }

    public Group groupOf(Id pack) {
        return groups.get(numberOf(pack.high()));
    }

    /** How many of a group's components have all that they should. */
    public static int wholeIn(Group group) {
        return (int) group.components().stream().filter(Component::whole).count();
    }

    /** How many of a group's components are on sites that are down, for now or for good. */
    public int downIn(Group group) {
        return (int)
                group.components().stream().filter(each -> !isUp(each.site())).count();
    }

    /** How many of those will not be back, as the operator has said. */
    public int lostIn(Group group) {
        return (int) group.components().stream()
                .filter(each -> member(each.site().node()).fate() == Member.Fate.LOST)
                .count();
    }

    /** How many more nodes may fail with no pack lost. It is a lower bound. */
    public int margin(Erasure code) {
        return groups.stream().mapToInt(Layout::wholeIn).min().orElse(0) - code.data();
    }

    public boolean owesRepairs(Erasure code) {
        return margin(code) < code.parity()
                || groups.stream().anyMatch(group -> currentIn(group).size() <= code.parity());
    }

    /** The nodes that can answer for a group's index. */
    public List<Id> currentIn(Group group) {
        return group.index().stream()
                .filter(copy -> copy.state() == IndexCopy.State.CURRENT && isUp(copy.node()))
                .map(IndexCopy::node)
                .toList();
    }

    public boolean holdsAnything(Id node) {
        return groups.stream()
                .anyMatch(group -> group.indexOn(node).isPresent()
                        || group.components().stream()
                                .flatMap(component ->
                                        Stream.concat(component.sites().stream(), Stream.of(component.home())))
                                .anyMatch(site -> site.node().equals(node)));
    }

    public boolean isMoving() {
        return groups.stream().flatMap(group -> group.components().stream()).anyMatch(each -> each.transfer() != null);
    }

    Layout withGroups(List<Group> next, long nextAim) {
        return new Layout(version + 1, members, List.copyOf(Transfer.settle(next, version + 1)), nextAim, failures);
    }
}
