package io.onefold.benchmarks.balancing;

import io.onefold.balancer.Device;
import io.onefold.balancer.Plan;
import io.onefold.balancer.Planner;
import io.onefold.balancer.Rules;
import io.onefold.balancer.Server;
import io.onefold.balancer.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A system that changes step by step, after the dissertation's section 6.5.1. Each group has 12 components. */
record Scenario(String name, int groups, List<Topology> steps) {
    static final int WIDTH = 12;
    static final int RACK = 15;

    /** Each digit is a server's terabytes. */
    private static final String FOUR_RACKS =
            "868688884648444" + "664684844846646" + "444886444444446" + "648884484664664";

    private static final String MIXED = "4".repeat(14) + "668";

    static Scenario addingServers() {
        return new Scenario(
                "adding servers",
                256,
                IntStream.rangeClosed(12, 20)
                        .mapToObj(count -> servers("4".repeat(count), count))
                        .toList());
    }

    static Scenario addingRacks() {
        return new Scenario(
                "adding racks",
                512,
                IntStream.rangeClosed(1, 4)
                        .mapToObj(racks -> servers(FOUR_RACKS.substring(0, racks * RACK), RACK))
                        .toList());
    }

    static Scenario removingServers() {
        List<Server> all = servers(MIXED, MIXED.length()).servers();
        return new Scenario(
                "removing servers",
                256,
                Stream.of(all, all.subList(1, 17), all.subList(1, 16))
                        .map(Topology::new)
                        .toList());
    }

    /** Servers of 4, 6 and 8 TB by chance, each split into equal devices. A larger system extends a smaller one. */
    static Topology drawn(int racks, int devicesPerServer) {
        SplittableRandom random = new SplittableRandom(1);
        List<Server> servers = new ArrayList<>();
        for (int number = 0; number < racks * RACK; number++) {
            String name = name(number);
            long deviceBytes = 2_000_000_000_000L * random.nextInt(2, 5) / devicesPerServer;
            List<Device> devices = IntStream.range(0, devicesPerServer)
                    .mapToObj(device -> new Device(name + "/" + device, deviceBytes))
                    .toList();
            servers.add(new Server(name, "r" + number / RACK, devices));
        }
        return new Topology(servers);
    }

    private static Topology servers(String terabytes, int perRack) {
        return new Topology(IntStream.range(0, terabytes.length())
                .mapToObj(number -> Server.of(
                        name(number), "r" + number / perRack, (terabytes.charAt(number) - '0') * 1_000_000_000_000L))
                .toList());
    }

    private static String name(int number) {
        return String.format(Locale.ROOT, "s%04d", number);
    }

    /** Each step's plan starts from the one before. */
    List<Plan> plans(Rules rules) {
        Planner planner = new Planner(rules);
        List<Plan> plans = new ArrayList<>(List.of(planner.plan(steps.getFirst(), groups, WIDTH)));
        for (Topology topology : steps.subList(1, steps.size())) {
            plans.add(planner.plan(topology, plans.getLast().arrangement()));
        }
        return plans;
    }
}
