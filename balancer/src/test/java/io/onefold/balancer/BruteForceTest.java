package io.onefold.balancer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Plans for small systems, against the best of all arrangements. */
class BruteForceTest {
    private record Case(Topology topology, Arrangement present, int limit) {
        static Case of(int seed) {
            SplittableRandom random = new SplittableRandom(seed);
            Topology topology = Systems.random(random, random.nextInt(1, 5), 1 + seed % 2, 2);
            List<String> devices = new ArrayList<>(Systems.devices(topology));
            int most = Math.min(9, (int) (Math.log(5000) / Math.log(Math.max(2, devices.size()))));
            int width = random.nextInt(1, Math.min(most, 5) + 1);
            devices.add("gone");
            int limit = Math.ceilDiv(width, topology.servers().size()) + random.nextInt(3) / 2;
            return new Case(topology, Systems.scattered(random, devices, most / width, width), limit);
        }

        Stream<Arrangement> allowed() {
            return Systems.all(Systems.devices(topology), present.groups(), present.width()).stream()
                    .filter(each -> each.toLists().stream().allMatch(group -> most(group, this::server) <= limit));
        }

        String server(String device) {
            return topology.serverOf(device).map(Server::name).orElse("gone");
        }

        /** Capacities are small, so doubles keep the order and the ties of the quotients. */
        double fullest(Arrangement arrangement) {
            List<String> slots =
                    arrangement.toLists().stream().flatMap(List::stream).toList();
            return topology.servers().stream()
                    .flatMap(server -> server.devices().stream())
                    .mapToDouble(
                            device -> (double) Collections.frequency(slots, device.name()) / device.capacityBytes())
                    .max()
                    .orElseThrow();
        }

        double transfers(Arrangement arrangement) {
            return (double) present.movesTo(arrangement).stream()
                    .filter(move -> !server(move.from()).equals(server(move.to())))
                    .count();
        }

        double[] minimalScore(Arrangement arrangement) {
            return new double[] {
                fullest(arrangement),
                transfers(arrangement),
                present.movesTo(arrangement).size()
            };
        }

        double[] resilienceScore(Arrangement arrangement) {
            return new double[] {
                fullest(arrangement), pairs(arrangement, device -> device), pairs(arrangement, this::server)
            };
        }
    }

    private static int most(List<String> group, Function<String, String> unit) {
        List<String> units = group.stream().map(unit).toList();
        return units.stream()
                .mapToInt(each -> Collections.frequency(units, each))
                .max()
                .orElseThrow();
    }

    private static int pairs(Arrangement arrangement, Function<String, String> unit) {
        return arrangement.toLists().stream()
                .map(group -> group.stream().map(unit).toList())
                .mapToInt(units -> units.stream()
                        .mapToInt(each -> Collections.frequency(units, each) - 1)
                        .sum())
                .sum();
    }

    @Test
    void minimalHasTheBestCapacityAndThenTheFewestTransfers() {
        for (int seed = 0; seed < 100 * Systems.SWEEP; seed++) {
            Case given = Case.of(seed);
            Plan plan = new Planner(Rules.minimal(given.limit())).plan(given.topology(), given.present());
            double[] best = given.allowed()
                    .map(given::minimalScore)
                    .min(Arrays::compare)
                    .orElseThrow();
            assertThat(given.minimalScore(plan.arrangement()))
                    .as("seed %d: %s", seed, given)
                    .isEqualTo(best);
            assertThat(new double[] {best[0], plan.transfers(), plan.transfers() + plan.localMoves()})
                    .as("seed %d", seed)
                    .isEqualTo(best);
        }
    }

    @Test
    void theFullScoreHasTheBestCapacityAndThenTheBestResilience() {
        for (int seed = 0; seed < 60 * Systems.SWEEP; seed++) {
            Case given = Case.of(seed);
            Rules rules = new Rules(given.limit(), List.of(RackPolicy.values()).get(seed % 3), false);
            Arrangement plan =
                    new Planner(rules).plan(given.topology(), given.present()).arrangement();
            double[] best = given.allowed()
                    .map(given::resilienceScore)
                    .min(Arrays::compare)
                    .orElseThrow();
            assertThat(given.resilienceScore(plan))
                    .as("seed %d: %s", seed, given)
                    .isEqualTo(best);
        }
    }
}
