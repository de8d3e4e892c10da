package io.onefold.balancer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The fewest transfers by the textbook: the whole network as a list of arcs, and one shortest path for each component. */
final class ReferenceFlow {
    private static final int SOURCE = 0;
    private static final int SINK = 1;
    private static final long TRANSFER = 1_000_000;

    private final List<int[]> arcs = new ArrayList<>();
    private final Map<Object, Integer> nodes = new HashMap<>(Map.of("source", SOURCE, "sink", SINK));

    private ReferenceFlow() {}

    /** The changes of server and, as few as possible with those, all moves; with no device fuller than in {@code like}. */
    static List<Integer> fewest(Topology topology, Arrangement present, int limit, Arrangement like) {
        ReferenceFlow flow = new ReferenceFlow();
        Assessment assessment = new Assessment(topology, like);
        List<Device> devices = topology.servers().stream()
                .flatMap(server -> server.devices().stream())
                .toList();
        Device fullest = devices.stream()
                .filter(device -> assessment.fullestDevices().contains(device.name()))
                .findFirst()
                .orElseThrow();
        for (Device device : devices) {
            flow.arc(
                    device,
                    "sink",
                    device.capacityBytes() * assessment.componentsOn(fullest.name()) / fullest.capacityBytes(),
                    0);
        }
        for (int group = 0; group < present.groups(); group++) {
            flow.arc("source", group, present.width(), 0);
            for (Server server : topology.servers()) {
                Object share = List.of(group, server.name());
                int before = 0;
                for (Device device : server.devices()) {
                    int there = Collections.frequency(present.group(group), device.name());
                    flow.arc(share, device, there, 0);
                    flow.arc(share, device, limit, 1);
                    before += there;
                }
                flow.arc(group, share, Math.min(before, limit), 0);
                flow.arc(group, share, limit - Math.min(before, limit), TRANSFER);
            }
        }
        long cost = IntStream.range(0, present.groups() * present.width())
                .mapToLong(each -> flow.augment())
                .sum();
        return List.of((int) (cost / TRANSFER), (int) (cost % TRANSFER));
    }

    /** An arc is its start, end, room and cost, and its reverse follows it. */
    private void arc(Object from, Object to, long room, long cost) {
        int start = nodes.computeIfAbsent(from, key -> nodes.size());
        int end = nodes.computeIfAbsent(to, key -> nodes.size());
        arcs.add(new int[] {start, end, Math.toIntExact(room), (int) cost});
        arcs.add(new int[] {end, start, 0, (int) -cost});
    }

    private long augment() {
        long[] distance = new long[nodes.size()];
        int[] via = new int[nodes.size()];
        Arrays.fill(distance, SINK, distance.length, Long.MAX_VALUE);
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int index = 0; index < arcs.size(); index++) {
                int[] arc = arcs.get(index);
                if (arc[2] > 0 && distance[arc[0]] != Long.MAX_VALUE && distance[arc[0]] + arc[3] < distance[arc[1]]) {
                    distance[arc[1]] = distance[arc[0]] + arc[3];
                    via[arc[1]] = index;
                    changed = true;
                }
            }
        }
        assertThat(distance[SINK]).isLessThan(Long.MAX_VALUE);
        for (int node = SINK; node != SOURCE; node = arcs.get(via[node])[0]) {
            arcs.get(via[node])[2]--;
            arcs.get(via[node] ^ 1)[2]++;
        }
        return distance[SINK];
    }
}
