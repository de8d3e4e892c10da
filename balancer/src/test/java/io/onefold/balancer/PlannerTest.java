package io.onefold.balancer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlannerTest {
    /** A system before and after some servers came, went or changed. */
    record Change(Topology before, Topology after, int groups, int width, int limit) {
        static Change of(int seed, int mostServers, int mostGroups) {
            SplittableRandom random = new SplittableRandom(seed);
            int width = random.nextInt(1, 13);
            int limit = random.nextInt(3) == 0 ? random.nextInt(2, 5) : 1;
            int fewest = Math.ceilDiv(width, limit);
            List<Server> all = Systems.random(random, random.nextInt(fewest + 1, mostServers), seed % 3 == 0 ? 4 : 1, 3)
                    .servers();
            return new Change(
                    new Topology(all.subList(0, random.nextInt(fewest, all.size() + 1))),
                    new Topology(all.subList(random.nextInt(Math.min(3, all.size() - fewest + 1)), all.size())),
                    random.nextInt(1, mostGroups),
                    width,
                    limit);
        }
    }

    @Test
    void minimalMatchesATextbookFlow() {
        for (int seed = 0; seed < 60 * Systems.SWEEP; seed++) {
            Change change = Change.of(seed, 18, 16);
            Arrangement present = seed % 4 == 0
                    ? Systems.scattered(
                            new SplittableRandom(seed),
                            Systems.devices(change.before()),
                            change.groups(),
                            change.width())
                    : new Planner(Rules.minimal(change.limit() + seed % 2))
                            .plan(change.before(), change.groups(), change.width())
                            .arrangement();
            Plan plan = new Planner(Rules.minimal(change.limit())).plan(change.after(), present);
            assertThat(List.of(plan.transfers(), plan.transfers() + plan.localMoves()))
                    .as("seed %d", seed)
                    .isEqualTo(ReferenceFlow.fewest(change.after(), present, change.limit(), plan.arrangement()));
        }
    }

    @Test
    void theFullScoreKeepsTheCapacityEvensOutTheDistinguishedAndThenAlmostAlwaysRests() {
        List<Integer> restless = new ArrayList<>();
        for (int seed = 0; seed < 20 * Systems.SWEEP; seed++) {
            Change change = Change.of(seed, 20, 70);
            Planner planner = new Planner(Rules.full(change.limit()));
            Arrangement first = planner.plan(change.before(), change.groups(), change.width())
                    .arrangement();
            Arrangement second = planner.plan(change.after(), first).arrangement();
            checkFull(change.before(), first, change.limit(), seed);
            checkFull(change.after(), second, change.limit(), seed);
            if (!planner.plan(change.after(), second).arrangement().equals(second)) {
                restless.add(seed);
            }
        }
        assertThat(restless).as("seeds where a second search finds more").hasSizeLessThanOrEqualTo(Systems.SWEEP / 5);
    }

    static void checkFull(Topology topology, Arrangement arrangement, int limit, int seed) {
        Assessment assessment = new Assessment(topology, arrangement);
        assertThat(assessment.utilization())
                .as("seed %d", seed)
                .isCloseTo(
                        new Planner(Rules.minimal(limit))
                                .bestUtilization(topology, arrangement.groups(), arrangement.width()),
                        within(1e-12));
        int ideal = assessment.idealDistinguished();
        assertThat(Systems.mostDistinguished(topology, assessment))
                .as("seed %d", seed)
                .isBetween(ideal, Math.max(ideal + 1, ideal * 11 / 10));
    }

    /** An independent solver, OR-Tools, gave these figures for the same steps. */
    @Test
    void addingServersReachesTheKnownOptimum() {
        Planner planner = new Planner(Rules.minimal(1));
        Arrangement present = planner.plan(Systems.equal(12, 20), 256, 12).arrangement();
        List<Integer> transfers = new ArrayList<>();
        for (int servers = 13; servers <= 20; servers++) {
            Plan plan = planner.plan(Systems.equal(servers, 20), present);
            transfers.add(plan.transfers());
            present = plan.arrangement();
        }
        assertThat(transfers).containsExactly(228, 212, 202, 192, 176, 165, 156, 146);
        assertThat(new Assessment(Systems.equal(20, 20), present).utilization()).isBetween(0.9974025, 0.9974035);
    }

    @Test
    void evenDistinguishedComponentsCostFewExtraTransfers() {
        Arrangement present =
                new Planner(Rules.full(1)).plan(Systems.equal(15, 30), 128, 12).arrangement();
        int fewest = new Planner(Rules.minimal(1))
                .plan(Systems.equal(20, 30), present)
                .transfers();
        assertThat(new Planner(Rules.full(1))
                        .plan(Systems.equal(20, 30), present)
                        .transfers())
                .isBetween(fewest, fewest * 105 / 100);
    }

    @Test
    void doublingABalancedSystemMovesNothing() {
        Topology topology = Systems.equal(16, 4);
        for (Rules rules : List.of(
                Rules.minimal(1),
                Rules.full(1),
                new Rules(1, RackPolicy.TOGETHER, false),
                new Rules(1, RackPolicy.SPREAD, false))) {
            Planner planner = new Planner(rules);
            Arrangement doubled = planner.plan(topology, 64, 4).arrangement().doubled();
            assertThat(planner.plan(topology, doubled)).as("%s", rules).isEqualTo(new Plan(doubled, 0, 0));
        }
        assertThat(Stream.of(3, 4, 8, 100).map(servers -> Planner.suggestedGroups(Systems.equal(servers, 1), 3)))
                .containsExactly(64, 128, 256, 2048);
    }

    @Test
    void groupsStayInOneRackOrSpreadOverAllAsRacksAreAdded() {
        for (RackPolicy policy : List.of(RackPolicy.TOGETHER, RackPolicy.SPREAD)) {
            Planner planner = new Planner(new Rules(1, policy, false));
            Topology topology = Systems.equal(24, 8);
            Arrangement present = planner.plan(Systems.equal(16, 8), 48, 6).arrangement();
            Plan plan = planner.plan(topology, present);
            assertThat(plan.arrangement().toLists())
                    .allSatisfy(group -> assertThat(group.stream()
                                    .collect(Collectors.groupingBy(
                                            device -> topology.serverOf(device)
                                                    .orElseThrow()
                                                    .rack(),
                                            Collectors.counting()))
                                    .values())
                            .containsOnly(policy == RackPolicy.TOGETHER ? 6L : 2L));
            assertThat(plan.transfers()).as("a third of 288, and a little").isBetween(96, 110);
        }
    }

    @Test
    void theOrderOfTheServersChangesNothing() {
        Topology topology = Systems.random(new SplittableRandom(3), 9, 3, 3);
        Planner planner = new Planner(new Rules(2, RackPolicy.SPREAD, false));
        assertThat(planner.plan(new Topology(topology.servers().reversed()), 16, 6))
                .isEqualTo(planner.plan(topology, 16, 6));
    }

    @Test
    void aComponentWhoseDeviceIsUnknownStaysOnItsServer() {
        Topology topology = new Topology(List.of(
                new Server("a", "", List.of(new Device("x", 1), new Device("y", 1))), Server.of("b", "", 2)));
        Plan plan = new Planner(Rules.minimal(1)).plan(topology, Systems.arrangement("b a b y"));
        assertThat(plan).isEqualTo(new Plan(Systems.arrangement("b x b y"), 0, 1));
    }

    @Test
    void anImpossibleRequestSaysWhatIsMissing() {
        assertThatThrownBy(() -> new Planner(Rules.full(2)).plan(Systems.equal(4, 1), 8, 12))
                .hasMessageEndingWith("need 6 servers, and there are 4: add 2 more, or raise maxPerServer to 3")
                .isInstanceOfSatisfying(
                        ImpossiblePlanException.class,
                        e -> assertThat(e.missingServers()).isEqualTo(2));
        assertThatThrownBy(() -> new Planner(Rules.full(1)).plan(Systems.equal(4, 1), Integer.MAX_VALUE, 4))
                .hasMessageContaining("use at most 4194304 groups");
    }
}
