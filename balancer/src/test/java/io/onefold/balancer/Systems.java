package io.onefold.balancer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Topologies and arrangements for tests. */
public final class Systems {
    /** How many times more seeds the property tests try: -Donefold.balancer.sweep=100. */
    public static final int SWEEP = Integer.getInteger("onefold.balancer.sweep", 1);

    private Systems() {}

    /** Servers a, b, c and so on, in one rack. */
    public static Topology of(long... capacities) {
        return new Topology(IntStream.range(0, capacities.length)
                .mapToObj(server -> Server.of(String.valueOf((char) ('a' + server)), "", capacities[server]))
                .toList());
    }

    /** Each word is a group, and each letter a device. */
    public static Arrangement arrangement(String groups) {
        return Arrangement.of(Arrays.stream(groups.split(" ", -1))
                .map(group -> group.chars().mapToObj(Character::toString).toList())
                .toList());
    }

    public static Topology equal(int servers, int perRack) {
        return new Topology(IntStream.range(0, servers)
                .mapToObj(server -> Server.of("s" + server, "r" + server / perRack, 4_000_000_000_000L))
                .toList());
    }

    /** Capacities are alike, a few sizes, or wildly unequal, by chance. */
    public static Topology random(SplittableRandom random, int servers, int mostDevices, int racks) {
        int kind = random.nextInt(4);
        List<Server> list = new ArrayList<>();
        for (int server = 0; server < servers; server++) {
            List<Device> devices = new ArrayList<>();
            for (int device = random.nextInt(mostDevices); device >= 0; device--) {
                long capacity = switch (kind) {
                    case 0 -> 1000;
                    case 1 -> 1000L * random.nextInt(2, 5);
                    case 2 -> random.nextLong(100, 3000);
                    default -> 1000L << random.nextInt(10);
                };
                devices.add(new Device("s" + server + "/" + device, capacity));
            }
            list.add(new Server("s" + server, "r" + random.nextInt(racks), devices));
        }
        return new Topology(list);
    }

    public static List<String> devices(Topology topology) {
        return topology.servers().stream()
                .flatMap(server -> server.devices().stream())
                .map(Device::name)
                .toList();
    }

    /** Keeps to no rule at all. */
    public static Arrangement scattered(SplittableRandom random, List<String> devices, int groups, int width) {
        return Arrangement.of(IntStream.range(0, groups)
                .mapToObj(group -> random.ints(width, 0, devices.size())
                        .mapToObj(devices::get)
                        .toList())
                .toList());
    }

    /** Every arrangement of that shape. */
    public static List<Arrangement> all(List<String> devices, int groups, int width) {
        List<Arrangement> all = new ArrayList<>();
        for (int code = 0; code < Math.pow(devices.size(), groups * width); code++) {
            String[] slots = new String[groups * width];
            for (int slot = 0, rest = code; slot < slots.length; slot++, rest /= devices.size()) {
                slots[slot] = devices.get(rest % devices.size());
            }
            all.add(new Arrangement(groups, width, slot -> slots[slot]));
        }
        return all;
    }

    public static int mostDistinguished(Topology topology, Assessment assessment) {
        return topology.servers().stream()
                .mapToInt(server -> server.devices().stream()
                        .mapToInt(device -> assessment.distinguishedOn(device.name()))
                        .sum())
                .max()
                .orElseThrow();
    }
}
