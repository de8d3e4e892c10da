package io.onefold.benchmarks.balancing;

import io.onefold.balancer.Arrangement;
import io.onefold.balancer.Assessment;
import io.onefold.balancer.Device;
import io.onefold.balancer.GroupView;
import io.onefold.balancer.Move;
import io.onefold.balancer.Plan;
import io.onefold.balancer.Planner;
import io.onefold.balancer.RackPolicy;
import io.onefold.balancer.Rules;
import io.onefold.balancer.TemporaryHomes;
import io.onefold.balancer.Topology;
import io.onefold.balancer.TransitionGuide;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** How long the algorithms take, as the process's CPU time: the collector and the compiler count too. */
final class Speed {
    private Speed() {}

    private record Timed<T>(T result, double seconds) {
        static <T> Timed<T> of(Supplier<T> work) {
            Duration before = cpuTime();
            T result = work.get();
            return new Timed<>(result, cpuTime().minus(before).toMillis() / 1e3);
        }

        private static Duration cpuTime() {
            return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
        }
    }

    static void plans() {
        header();
        grow(Rules.minimal(1), 8192, 10, 1);
        for (RackPolicy policy : RackPolicy.values()) {
            grow(new Rules(1, policy, false), 8192, 10, 1);
        }
        grow(Rules.full(1), 8192, 10, 12);
    }

    static void large() {
        header();
        Arrangement arrangement = grow(Rules.minimal(1), 1 << 18, 200, 1);
        long[] hashes = new SplittableRandom(1).longs(1_000_000).toArray();
        double[] millis = new double[11];
        int checksum = 0;
        for (int run = 0; run < millis.length; run++) {
            long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            for (int next = 0; next < hashes.length; next++) {
                checksum += arrangement
                        .device(arrangement.groupOf(hashes[next]), next % Scenario.WIDTH)
                        .hashCode();
            }
            millis[run] = (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before) / 1e6;
        }
        Arrays.sort(millis);
        System.out.printf(
                Locale.ROOT,
                "%nA million look-ups by hash: %.1f ms, the median of %d runs (checksum %x).%n",
                millis[millis.length / 2],
                millis.length,
                checksum);
    }

    /** Adds the tenth rack in rounds, in which all steps finish together. Then one server fails. */
    static void transition() {
        Planner planner = new Planner(Rules.full(1));
        Topology topology = Scenario.drawn(10, 1);
        Arrangement start =
                planner.plan(Scenario.drawn(9, 1), 8192, Scenario.WIDTH).arrangement();
        Plan plan = planner.plan(topology, start);
        TransitionGuide guide = new TransitionGuide(topology, 4);
        Timed<List<List<Move>>> rounds = Timed.of(() -> {
            List<List<Move>> all = new ArrayList<>();
            for (Arrangement present = start;
                    !present.equals(plan.arrangement());
                    present = present.with(all.getLast())) {
                all.add(guide.next(present, plan.arrangement(), List.of()).stream()
                        .flatMap(step -> step.moves().stream())
                        .toList());
            }
            return all;
        });
        Report.header("work", "planned moves", "moves", "calls", "seconds");
        Report.row(
                "transition",
                plan.transfers(),
                rounds.result().stream().mapToInt(List::size).sum(),
                rounds.result().size(),
                rounds.seconds());
        String failed = plan.arrangement().device(0, 0);
        Timed<Integer> rescued = Timed.of(() -> rescue(topology, plan.arrangement(), failed));
        Report.row(
                "temporary homes",
                new Assessment(topology, plan.arrangement()).componentsOn(failed),
                rescued.result(),
                8192,
                rescued.seconds());
    }

    private static int rescue(Topology topology, Arrangement arrangement, String failed) {
        Assessment assessment = new Assessment(topology, arrangement);
        long bytes = assessment.componentBytes() * 9 / 10;
        Map<String, Long> free = topology.servers().stream()
                .flatMap(server -> server.devices().stream())
                .filter(device -> !device.name().equals(failed))
                .collect(Collectors.toMap(
                        Device::name,
                        device -> device.capacityBytes() - bytes * assessment.componentsOn(device.name())));
        TemporaryHomes homes = new TemporaryHomes(topology, Rules.full(1), 1);
        int moves = 0;
        for (int group = 0; group < arrangement.groups(); group++) {
            Optional<Move> move = homes.next(
                    new GroupView(group, arrangement.group(group), arrangement.group(group), bytes, false),
                    free,
                    Set.of());
            if (move.isPresent()) {
                free.merge(move.get().to(), -bytes, Long::sum);
                moves++;
            }
        }
        return moves;
    }

    private static void header() {
        Report.header(
                "score",
                "groups",
                "servers",
                "devices",
                "seconds, new",
                "seconds, one more rack",
                "transfers",
                "most distinguished / ideal");
    }

    /** Plans all racks but the last from nothing, and then adds that one. */
    private static Arrangement grow(Rules rules, int groups, int racks, int devicesPerServer) {
        Planner planner = new Planner(rules);
        Topology topology = Scenario.drawn(racks, devicesPerServer);
        Timed<Plan> fresh =
                Timed.of(() -> planner.plan(Scenario.drawn(racks - 1, devicesPerServer), groups, Scenario.WIDTH));
        Timed<Plan> grown = Timed.of(() -> planner.plan(topology, fresh.result().arrangement()));
        Report.row(
                rules.minimal() ? "minimal" : "full, " + rules.racks().name().toLowerCase(Locale.ROOT),
                groups,
                racks * Scenario.RACK,
                racks * Scenario.RACK * devicesPerServer,
                fresh.seconds(),
                grown.seconds(),
                grown.result().transfers(),
                Quality.distinguishedSkew(topology, grown.result().arrangement()));
        return grown.result().arrangement();
    }
}
