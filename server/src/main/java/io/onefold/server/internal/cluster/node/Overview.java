package io.onefold.server.internal.cluster.node;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Id;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.internal.range.RangeInfo;
import io.onefold.objects.internal.range.SharedTable;
import io.onefold.server.internal.cluster.control.ClusterState;
import io.onefold.server.internal.cluster.control.Component;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.lead.Terrain;
import io.onefold.server.internal.cluster.lead.Voters;
import io.onefold.server.internal.cluster.raft.Consensus;
import io.onefold.server.internal.cluster.raft.RatisConsensus;
import io.onefold.server.internal.cluster.store.Gauges;
import io.onefold.server.internal.cluster.store.MemberEngine;
import io.onefold.server.internal.cluster.store.TableLink;
import io.onefold.server.internal.storage.ClusterStatus;
import io.onefold.server.internal.storage.GroupMap;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Describes the cluster for an operator. */
record Overview(MemberEngine engine, RatisConsensus raft, ObjectStore objects, Belonging belonging) {
    static int count(Layout layout, Predicate<Component> test) {
        return (int) layout.groups().stream()
                .flatMap(group -> group.components().stream())
                .filter(test)
                .count();
    }

    static boolean isAway(Component component) {
        return !component.site().equals(component.home());
    }

    ClusterStatus status() throws IOException {
        Control control = engine.parts().control();
        boolean isCurrent = !belonging.isRefused() && catchUp(control);
        ClusterState state = control.state();
        Layout layout = state.layout();
        Erasure code = control.erasure();
        Map<Id, Gauges.OfNode> figures = engine.storage().gauges().byNode();
        Map<Id, Integer> ranges = isCurrent && state.open() ? rangesByOwner(layout) : Map.of();
        List<Consensus.Peer> voters = raft.voters();
        List<ClusterStatus.Node> nodes = layout.members().values().stream()
                .sorted(Comparator.comparing(Member::address).thenComparing(Member::fate))
                .map(member -> describe(
                        layout,
                        member,
                        // Without a leader nobody keeps the map's word on who is up.
                        isCurrent ? member.up() : figures.containsKey(member.id()),
                        voters.contains(Voters.peerOf(member)),
                        ranges.getOrDefault(member.id(), 0),
                        figures.get(member.id())))
                .toList();
        Predicate<Site> answers = site -> isCurrent || figures.containsKey(site.node());
        int upVoters =
                (int) nodes.stream().filter(node -> node.up() && node.votes()).count();
        return new ClusterStatus(
                control.charter().cluster().toString(),
                verdict(state, code, isCurrent),
                raft.leader()
                        .filter(leader -> isCurrent)
                        .map(Consensus.Peer::address)
                        .orElse(null),
                code.toString(),
                fewestWhole(layout, answers) - code.data(),
                upVoters - (voters.size() / 2 + 1),
                layout.members().values().stream()
                        .map(Member::rack)
                        .distinct()
                        .allMatch(rack -> fewestWhole(
                                        layout,
                                        answers.and(site -> !layout.member(site.node())
                                                .rack()
                                                .equals(rack)))
                                >= code.data()),
                layout.groups().size(),
                count(layout, each -> each.transfer() != null),
                count(layout, Overview::isAway),
                count(layout, each -> !each.whole()),
                state.damaged().size(),
                raft.entries(),
                nodes);
    }

    GroupMap groups() throws IOException {
        Control control = engine.parts().control();
        boolean isCurrent = !belonging.isRefused() && catchUp(control);
        Layout layout = control.state().layout();
        Set<Id> answering = isCurrent
                ? layout.members().keySet()
                : engine.storage().gauges().byNode().keySet();
        return new Cartographer(
                        layout, control.erasure().data(), site -> layout.isUp(site) && answering.contains(site.node()))
                .draw();
    }

    private static boolean catchUp(Control control) throws IOException {
        try {
            control.latest();
            return true;
        } catch (StoreUnavailableException e) {
            return false;
        }
    }

    private static int fewestWhole(Layout layout, Predicate<Site> counts) {
        return layout.groups().stream()
                .mapToInt(group -> (int) group.components().stream()
                        .filter(each -> each.whole() && counts.test(each.site()))
                        .count())
                .min()
                .orElse(0);
    }

    private String verdict(ClusterState state, Erasure code, boolean isCurrent) {
        Layout layout = state.layout();
        if (belonging.isRefused()) {
            return "removed";
        } else if (!isCurrent) {
            return "no-majority";
        } else if (!state.open()) {
            return "forming";
        } else if (layout.margin(code) < 0) {
            return "damaged";
        } else if (layout.owesRepairs(code)
                || layout.upNodes().size() < layout.members().size()) {
            return "degraded";
        }
        boolean isSettled = layout.aim() == new Terrain(layout).digest()
                && count(layout, Overview::isAway) == 0
                && layout.members().values().stream().allMatch(member -> member.fate() == Member.Fate.STAYING);
        return isSettled ? "ok" : "balancing";
    }

    private Map<Id, Integer> rangesByOwner(Layout layout) {
        Map<Id, Integer> counts = new HashMap<>();
        try {
            for (RangeInfo range : layout.margin(engine.parts().control().erasure()) < 0
                    ? List.<RangeInfo>of()
                    : SharedTable.ranges(objects)) {
                TableLink.memberNamed(layout, range.owner())
                        .ifPresent(owner -> counts.merge(owner.id(), 1, Integer::sum));
            }
        } catch (IOException expected) {
            // The rest is most needed when the metadata cannot be read.
        }
        return counts;
    }

    private static ClusterStatus.Node describe(
            Layout layout, Member member, boolean isUp, boolean votes, int ranges, Gauges.@Nullable OfNode figures) {
        List<ClusterStatus.Disk> disks = member.disks().stream()
                .map(disk -> new ClusterStatus.Disk(
                        disk.id().toString(),
                        disk.capacityBytes(),
                        disk.health().name().toLowerCase(Locale.ROOT),
                        count(layout, each -> each.site().equals(new Site(member.id(), disk.id())))))
                .toList();
        return new ClusterStatus.Node(
                member.id().toString(),
                member.address(),
                member.rack(),
                isUp,
                member.fate().name().toLowerCase(Locale.ROOT),
                votes,
                disks.stream().mapToInt(ClusterStatus.Disk::components).sum(),
                ranges,
                disks,
                figures == null ? null : figures.storedBytes(),
                figures == null ? null : figures.freeBytes(),
                figures == null ? null : figures.fetchedBytes());
    }
}
