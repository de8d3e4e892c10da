package io.onefold.balancer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TemporaryHomesTest {
    private static final Topology FIVE = Systems.of(100, 100, 100, 100, 200);
    private static final Topology PAIRS = new Topology(List.of(
            new Server("one", "", List.of(new Device("a", 100), new Device("b", 100))),
            new Server("two", "", List.of(new Device("c", 100), new Device("d", 100))),
            Server.of("e", "", 100)));

    private static Optional<String> next(
            Topology topology, int limit, String homes, String locations, Map<String, Long> free, String... receiving) {
        GroupView view = new GroupView(
                7,
                Systems.arrangement(homes).group(0),
                Systems.arrangement(locations).group(0),
                10,
                false);
        return new TemporaryHomes(topology, Rules.full(limit), 5)
                .next(view, free, Set.of(receiving))
                .map(move -> move.index() + move.from() + move.to());
    }

    @Test
    void aFailedComponentGoesToTheEmptiestDeviceThatKeepsResilience() {
        assertThat(next(FIVE, 1, "abc", "abc", Map.of("a", 99L, "c", 99L, "d", 50L, "e", 60L)))
                .contains("1bd");
        assertThat(next(FIVE, 1, "abc", "abc", Map.of("a", 99L, "c", 99L, "d", 14L, "e", 15L)))
                .contains("1be");
    }

    @Test
    void nothingHealthyMovesEvenFromAFullDevice() {
        assertThat(next(FIVE, 1, "abc", "abc", Map.of("a", 0L, "b", 0L, "c", 0L, "d", 99L)))
                .isEmpty();
    }

    @Test
    void aServerIsSharedOnlyIfTheLimitAllows() {
        assertThat(next(FIVE, 1, "abc", "abc", Map.of("a", 99L, "c", 50L))).isEmpty();
        assertThat(next(FIVE, 2, "abc", "abc", Map.of("a", 99L, "c", 50L))).contains("1ba");
    }

    @Test
    void aGroupAndATargetTakeOneMoveAtATime() {
        Map<String, Long> free = Map.of("a", 99L, "c", 99L, "d", 50L, "e", 60L);
        assertThat(next(FIVE, 3, "abc", "abc", free, "d")).contains("1be");
        assertThat(next(FIVE, 3, "abc", "abc", free, "d", "e"))
                .as("rather wait than share a server")
                .isEmpty();
        List<String> homes = List.of("a", "b", "c");
        assertThat(new TemporaryHomes(FIVE, Rules.full(1), 5)
                        .next(new GroupView(0, homes, homes, 10, true), free, Set.of()))
                .isEmpty();
    }

    @Test
    void aGuestMovesOnWhenItsHostFillsAndReturnsWithItsDevice() {
        assertThat(next(FIVE, 1, "abc", "adc", Map.of("a", 99L, "c", 99L, "d", 5L, "e", 99L)))
                .isEmpty();
        assertThat(next(FIVE, 1, "abc", "adc", Map.of("a", 99L, "c", 99L, "d", 4L, "e", 99L)))
                .contains("1de");
        assertThat(next(FIVE, 1, "abc", "adc", Map.of("a", 99L, "b", 15L, "c", 99L, "d", 50L)))
                .contains("1db");
    }

    @Test
    void aLessUrgentMoveDoesNotGetAheadOfOneWhoseTargetIsBusy() {
        assertThat(next(FIVE, 1, "abc", "dbc", Map.of("a", 99L, "c", 99L, "d", 99L, "e", 99L), "a"))
                .contains("1be");
        assertThat(next(FIVE, 1, "abc", "dbc", Map.of("a", 15L, "c", 99L, "d", 99L, "e", 99L), "e"))
                .as("the lost component comes before the guest's return")
                .isEmpty();
        assertThat(next(FIVE, 1, "abc", "dbc", Map.of("a", 99L, "b", 99L, "c", 99L, "d", 0L, "e", 99L), "a"))
                .as("one move home, not two")
                .isEmpty();
    }

    @Test
    void aGuestLeavesAServerThatAReturningDevicePutsOverTheLimit() {
        assertThat(next(PAIRS, 1, "ac", "ab", Map.of("a", 50L, "b", 50L))).isEmpty();
        assertThat(next(PAIRS, 1, "ac", "ab", Map.of("a", 50L, "b", 50L, "d", 50L)))
                .contains("1bd");
    }

    @Test
    void racksAreHonoured() {
        Topology topology = new Topology(Stream.of("a1", "b1", "c1", "d2")
                .map(name -> Server.of(name.substring(0, 1), name.substring(1), 100))
                .toList());
        GroupView view = new GroupView(0, List.of("a", "b"), List.of("a", "b"), 1, false);
        Map<String, Long> free = Map.of("a", 50L, "c", 50L, "d", 50L);
        assertThat(Stream.of(RackPolicy.TOGETHER, RackPolicy.SPREAD)
                        .map(policy -> new TemporaryHomes(topology, new Rules(1, policy, false), 1)
                                .next(view, free, Set.of())
                                .orElseThrow()
                                .to()))
                .containsExactly("c", "d");
    }

    @Test
    void guestsOnEachOthersServersStillGetHome() {
        Map<String, Long> free = Map.of("a", 50L, "b", 50L, "c", 50L, "d", 50L);
        assertThat(next(PAIRS, 1, "ac", "db", free)).contains("0da");
        assertThat(next(PAIRS, 1, "ac", "db", free, "e"))
                .as("whatever other groups do")
                .contains("0da");
        assertThat(next(PAIRS, 1, "ac", "ab", free)).contains("1bc");
        assertThat(next(PAIRS, 1, "ace", "dbe", free))
                .as("but not while a component is lost")
                .isEmpty();
    }

    @Test
    void afterAnyFailuresAllComesToRestAndInTheEndHome() {
        for (int seed = 0; seed < 300 * Systems.SWEEP; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            Topology topology = Systems.random(random, random.nextInt(2, 7), 3, 2);
            int width = random.nextInt(1, 7);
            Rules rules = Rules.minimal(Math.ceilDiv(width, topology.servers().size()) + random.nextInt(2));
            List<String> homes =
                    new Planner(rules).plan(topology, 1, width).arrangement().group(0);
            List<String> locations = new ArrayList<>(homes);
            for (int round = 5; round >= 0; round--) {
                Map<String, Long> free = new HashMap<>();
                for (String device : Systems.devices(topology)) {
                    if (round == 0 || random.nextInt(3) > 0) {
                        free.put(device, round > 0 && random.nextInt(6) == 0 ? 0L : 1000L);
                    }
                }
                settle(topology, rules, homes, locations, free, seed);
            }
            assertThat(locations).as("seed %d", seed).isEqualTo(homes);
        }
    }

    private static void settle(
            Topology topology,
            Rules rules,
            List<String> homes,
            List<String> locations,
            Map<String, Long> free,
            int seed) {
        TemporaryHomes chooser = new TemporaryHomes(topology, rules, 1);
        for (int moves = 0; moves <= 4 * homes.size(); moves++) {
            Move move = chooser.next(new GroupView(0, homes, locations, 10, false), free, Set.of())
                    .orElse(null);
            if (move == null) {
                return;
            }
            assertThat(move.from().equals(homes.get(move.index())) && free.containsKey(move.from()))
                    .as("seed %d moves a healthy one", seed)
                    .isFalse();
            assertThat(free.get(move.to())).as("seed %d", seed).isPositive();
            locations.set(move.index(), move.to());
            long sharing = locations.stream()
                    .filter(device -> free.containsKey(device)
                            && topology.serverOf(device).equals(topology.serverOf(move.to())))
                    .count();
            assertThat(sharing <= rules.maxPerServer() || move.to().equals(homes.get(move.index())))
                    .as("seed %d breaks the limit", seed)
                    .isTrue();
        }
        throw new AssertionError("seed " + seed + " does not come to rest");
    }
}
