package io.onefold.server.internal.cluster.origin;

import io.onefold.core.internal.format.ByteSource;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.control.Span;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.rpc.Wire;
import io.onefold.server.internal.cluster.shelf.Fragment;
import io.onefold.server.internal.cluster.survey.Census;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How many fragments of each component each disk has, whatever the map says. */
final class Inventory {
    /** The finest division that is tried. */
    static final int MAX_GROUPS = 1 << 14;

    private record Slot(int group, int index) {}

    private final Layout layout;
    private final int width;
    private final Map<Slot, Map<Site, Integer>> counts = new HashMap<>();

    Inventory(Rpc rpc, Layout layout) throws IOException {
        this.layout = layout;
        width = rpc.control().erasure().fragments();
        for (Site site : sites()) {
            for (int firstByte = 0; firstByte < 256; firstByte++) {
                List<Rpc.Call> calls = new ArrayList<>();
                for (int index = 0; index < width; index++) {
                    calls.add(Census.ask(rpc, layout, site, index, new Span(0, 1), firstByte));
                }
                for (ByteSource reply : rpc.awaitAll(calls)) {
                    for (Fragment fragment : Wire.list(reply, Fragment::readFrom)) {
                        add(
                                counts,
                                new Slot(Span.groupOf(fragment.pack().high(), MAX_GROUPS), fragment.index()),
                                site,
                                1);
                    }
                }
            }
        }
    }

    private List<Site> sites() {
        return layout.members().values().stream()
                .flatMap(member -> member.disks().stream().map(disk -> new Site(member.id(), disk.id())))
                .filter(layout::isUp)
                .toList();
    }

    private static void add(Map<Slot, Map<Site, Integer>> counts, Slot slot, Site site, int count) {
        counts.computeIfAbsent(slot, unused -> new LinkedHashMap<>()).merge(site, count, Integer::sum);
    }

    private Map<Slot, Map<Site, Integer>> countsFor(int groups) {
        Map<Slot, Map<Site, Integer>> coarse = new HashMap<>();
        counts.forEach((slot, bySite) ->
                bySite.forEach((site, count) -> add(coarse, new Slot(slot.group % groups, slot.index), site, count)));
        return coarse;
    }

    private long coveredBy(int groups) {
        return countsFor(groups).values().stream()
                .mapToLong(bySite -> Collections.max(bySite.values()))
                .sum();
    }

    /** Puts each component where most of it is, with as few groups as lose sight of no more fragments than the most would. */
    List<List<Site>> sites(int leastGroups) {
        int groups = leastGroups;
        for (long best = coveredBy(MAX_GROUPS); coveredBy(groups) < best; ) {
            groups *= 2;
        }
        Map<Slot, Map<Site, Integer>> found = countsFor(groups);
        List<Site> all = new ArrayList<>(sites());
        List<List<Site>> rows = new ArrayList<>();
        for (int group = 0; group < groups; group++) {
            Map<Integer, Site> row = new TreeMap<>();
            for (int index = 0; index < width; index++) {
                Map<Site, Integer> bySite = found.get(new Slot(group, index));
                if (bySite != null) {
                    row.put(index, Collections.max(all, Comparator.comparing(site -> bySite.getOrDefault(site, 0))));
                }
            }
            // A component that has no fragments anywhere goes to the disks in turn.
            Collections.rotate(all, 1);
            for (int index = 0; index < width; index++) {
                if (!row.containsKey(index)) {
                    row.put(
                            index,
                            Collections.min(
                                    all,
                                    Comparator.comparingLong(site -> row.values().stream()
                                            .filter(other -> other.node().equals(site.node()))
                                            .count())));
                }
            }
            rows.add(List.copyOf(row.values()));
        }
        return rows;
    }
}
