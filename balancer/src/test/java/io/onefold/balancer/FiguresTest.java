package io.onefold.balancer;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.balancer.internal.climb.Climber;
import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.model.Origin;
import io.onefold.balancer.internal.model.Problem;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * The dissertation's figures, rebuilt from their captions and the text. Figure 6.9 has groups of unequal widths, which
 * the model does not allow, and the text does not give the arrangement of 6.11.
 */
class FiguresTest {
    @Test
    void figure5ResilienceCostsHalfOfTheCapacity() {
        Topology topology = Systems.of(10, 10, 10, 50);
        Assessment resilient = assess(topology, Rules.full(1), 2, 4);
        assertThat(resilient.utilization()).isEqualTo(0.5);
        assertThat(resilient.failuresSurvived(Level.DEVICE, 1)).isEqualTo(1);
        Assessment roomy = assess(topology, Rules.full(4), 2, 4);
        assertThat(roomy.utilization()).isEqualTo(1);
        assertThat(roomy.mostShared(Level.DEVICE)).isEqualTo(3);
    }

    @Test
    void figure6KeepingGroupsInRacksTakesThreeMovesInsteadOfTwo() {
        Topology topology = racks(new long[] {1, 1, 1}, new long[] {1, 1, 1});
        Arrangement present = Systems.arrangement("ab bc ac ab de de");
        assertThat(new Planner(Rules.minimal(1)).plan(topology, present).transfers())
                .isEqualTo(2);
        Plan together = new Planner(new Rules(1, RackPolicy.TOGETHER, false)).plan(topology, present);
        assertThat(together.transfers()).isEqualTo(3);
        assertThat(together.arrangement().toLists())
                .allMatch(group -> String.join("", group).matches("[abc]+|[def]+"));
    }

    @Test
    void figure7ASwapMendsResilienceWithoutCostingCapacity() {
        Topology topology = Systems.of(1, 1);
        for (Arrangement plan : byFlowAndByClimbingAlone(topology, Systems.arrangement("aa bb"), 2)) {
            assertThat(new Assessment(topology, plan).utilization()).isEqualTo(1);
            assertThat(new Assessment(topology, plan).mostShared(Level.DEVICE)).isEqualTo(1);
            assertThat(Systems.arrangement("aa bb").movesTo(plan)).hasSize(2);
        }
    }

    @Test
    void figure8APushRaisesTheSizeWhereNoRelocationCan() {
        Topology topology = Systems.of(1200, 1200, 2000, 3500);
        Arrangement present = Systems.arrangement("cd cd ab");
        assertThat(new Assessment(topology, present).componentBytes()).isEqualTo(1000);
        for (Arrangement plan : byFlowAndByClimbingAlone(topology, present, 1)) {
            assertThat(new Assessment(topology, plan).componentBytes()).isEqualTo(1166);
            assertThat(new Assessment(topology, plan).fullestDevices()).containsExactly("d");
            assertThat(present.movesTo(plan)).hasSize(2);
        }
    }

    /** The figure distinguishes one component in a group, so here there are three times as many. */
    @Test
    void figure10KeepingGroupsInRacksOutranksEvenDistinguishedComponents() {
        Topology topology = racks(new long[] {3, 3, 3, 3, 3}, new long[] {6, 6, 6, 6, 6});
        assertThat(Systems.mostDistinguished(topology, assess(topology, Rules.full(1), 9, 5)))
                .isEqualTo(3);
        assertThat(Systems.mostDistinguished(
                        topology, assess(topology, new Rules(1, RackPolicy.TOGETHER, false), 9, 5)))
                .isEqualTo(4);
    }

    @Test
    void likeFigure11AGroupsDistinguishedComponentsPartCompany() {
        Arrangement plan = new Planner(Rules.full(2))
                .plan(Systems.of(1, 1, 1), Systems.arrangement("aabbcc bbccaa ccaabb"))
                .arrangement();
        assertThat(plan.toLists())
                .allSatisfy(group -> assertThat(group.subList(0, 3)).doesNotHaveDuplicates());
    }

    @Test
    void figure12ALongCycleWithinAGroupIsBrokenUpWithoutAReserve() {
        Transitions transitions = new Transitions(Systems.of(1, 1, 1, 1, 1, 1, 1), Systems.arrangement("abcdefg"), 1, 0)
                .reach(Systems.arrangement("abcefgd"));
        assertThat(transitions.relaxed()).isEmpty();
        assertThat(transitions.done).allMatch(step -> step.moves().size() <= 3).hasSizeGreaterThan(1);
    }

    @Test
    void figure13ACycleOfFourGroupsOnFullDevicesGoesThrough() {
        Transitions transitions = new Transitions(Systems.of(1, 1, 1, 1), Systems.arrangement("ad ba cb dc"), 1, 0)
                .reach(Systems.arrangement("bd ca db ac"));
        assertThat(transitions.relaxed()).isEmpty();
        assertThat(transitions.moves()).isEqualTo(4);
    }

    @Test
    void figure14TwoDistinguishedComponentsTradePlacesInThreeSwaps() {
        Transitions transitions = new Transitions(Systems.of(1, 1, 1, 1), Systems.arrangement("abcd"), 1, 0)
                .reach(Systems.arrangement("bacd"));
        assertThat(transitions.relaxed()).isEmpty();
        assertThat(transitions.done).hasSize(3).allMatch(step -> step.moves().size() == 2);
    }

    private static List<Arrangement> byFlowAndByClimbingAlone(Topology topology, Arrangement present, int limit) {
        Hierarchy hierarchy = topology.hierarchy();
        Origin origin = new Origin(present.ids(hierarchy::deviceNamed), present.ids(hierarchy::serverHolding));
        int[] climbed = Climber.improve(
                new Problem(hierarchy, present.groups(), present.width(), Rules.full(limit), origin), origin.devices());
        return List.of(
                new Planner(Rules.full(limit)).plan(topology, present).arrangement(),
                new Arrangement(present.groups(), present.width(), slot -> hierarchy.nameOf(climbed[slot])));
    }

    private static Assessment assess(Topology topology, Rules rules, int groups, int width) {
        return new Assessment(
                topology, new Planner(rules).plan(topology, groups, width).arrangement());
    }

    private static Topology racks(long[] first, long[] second) {
        return new Topology(IntStream.range(0, first.length + second.length)
                .mapToObj(server -> server < first.length
                        ? Server.of(Character.toString('a' + server), "first", first[server])
                        : Server.of(Character.toString('a' + server), "second", second[server - first.length]))
                .toList());
    }
}
