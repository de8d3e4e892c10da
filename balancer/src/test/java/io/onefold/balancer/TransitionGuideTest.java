package io.onefold.balancer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TransitionGuideTest {
    @Test
    void reachesAnyTargetSafelyThoughANewOneArrivesOnTheWay() {
        for (int seed = 0; seed < 60 * Systems.SWEEP; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            Topology topology = Systems.random(random, random.nextInt(2, 9), 1 + seed % 2, 3);
            int width = random.nextInt(1, 8);
            int groups = random.nextInt(1, 12);
            Planner planner = new Planner(
                    Rules.minimal(Math.ceilDiv(width, topology.servers().size())));
            Supplier<Arrangement> tight = () -> shuffled(
                    random,
                    planner.plan(topology, Systems.scattered(random, Systems.devices(topology), groups, width))
                            .arrangement());
            Transitions transitions = new Transitions(topology, tight.get(), random.nextInt(1, 4), seed);
            transitions.advance(tight.get(), random.nextInt(10));
            transitions.reach(tight.get());
        }
    }

    private static Arrangement shuffled(SplittableRandom random, Arrangement arrangement) {
        List<List<String>> groups = new ArrayList<>();
        for (List<String> group : arrangement.toLists()) {
            groups.add(new ArrayList<>(group));
            Collections.shuffle(groups.getLast(), random);
        }
        return Arrangement.of(groups);
    }

    @Test
    void growingAndShrinkingMoveJustWhatWasPlanned() {
        for (int width : new int[] {3, 6}) {
            Planner planner = new Planner(Rules.full(1));
            Topology large = Systems.equal(width + 2, 100);
            Arrangement start =
                    planner.plan(Systems.equal(width, 100), 64, width).arrangement();
            Plan grown = planner.plan(large, start);
            Plan shrunk = planner.plan(Systems.equal(width, 100), grown.arrangement());
            Transitions transitions = new Transitions(large, start, 2, width).reach(grown.arrangement());
            assertThat(transitions.moves()).isEqualTo(grown.transfers());
            assertThat(transitions.reach(shrunk.arrangement()).moves())
                    .isEqualTo(grown.transfers() + shrunk.transfers());
            assertThat(transitions.relaxed()).isEmpty();
        }
    }

    @Test
    void spreadsTransfersOverTheDevices() {
        Planner planner = new Planner(Rules.minimal(1));
        Arrangement start = planner.plan(Systems.equal(8, 8), 128, 4).arrangement();
        Topology doubled = Systems.equal(16, 16);
        List<Move> moves = new TransitionGuide(doubled, 2)
                .next(start, planner.plan(doubled, start).arrangement(), List.of()).stream()
                        .flatMap(step -> step.moves().stream())
                        .toList();
        for (Function<Move, String> end : List.<Function<Move, String>>of(Move::from, Move::to)) {
            assertThat(moves.stream()
                            .collect(Collectors.groupingBy(end, Collectors.counting()))
                            .values())
                    .hasSize(8)
                    .allMatch(count -> count <= 2);
        }
    }

    @Test
    void threeWideGroupsSwapThroughASpareServerOrElseSayWhatTheyRelax() {
        Arrangement start = Systems.arrangement("abc");
        Arrangement target = Systems.arrangement("bac");
        Transitions spare = new Transitions(Systems.of(1, 1, 1, 1), start, 1, 0).reach(target);
        assertThat(spare.relaxed()).isEmpty();
        assertThat(spare.moves()).isEqualTo(3);
        assertThat(new Transitions(Systems.of(1, 1, 1), start, 1, 0)
                        .reach(target)
                        .relaxed())
                .containsExactly(Relaxation.UNSTABLE_DISTINGUISHED);
    }

    @Test
    void aCycleTooLongForOneStepIsBrokenUp() {
        Topology topology = Systems.equal(40, 40);
        List<List<String>> groups =
                new ArrayList<>(Systems.devices(topology).stream().map(List::of).toList());
        Arrangement start = Arrangement.of(groups);
        Collections.rotate(groups, 1);
        Transitions transitions = new Transitions(topology, start, 1, 0).reach(Arrangement.of(groups));
        assertThat(transitions.done)
                .allMatch(step -> step.moves().size() <= 8 && step.relaxed().isEmpty());
    }

    @Test
    void emptiesADeviceThatLeftTheTopologyAndWaitsForOneThatIsDown() {
        TransitionGuide guide = new TransitionGuide(Systems.of(1, 1, 1), 1);
        Arrangement start = Systems.arrangement("za yb");
        Arrangement target = Systems.arrangement("ca ab");
        assertThat(guide.next(start, target, List.of(), Set.of("c")))
                .containsExactly(new Step(List.of(new Move(1, 0, "y", "a"))));
        assertThat(guide.next(start, target, List.of(), Set.of("c", "y"))).isEmpty();
        assertThat(guide.next(start, target, List.of())).hasSize(2);
    }

    @Test
    void aSecondPairOnAServerWaitsUntilTheFirstHasParted() {
        Topology topology = Systems.of(9, 9, 9, 9, 9);
        Arrangement start = Systems.arrangement("abcdd");
        Arrangement target = Systems.arrangement("aacde");

        assertThat(new TransitionGuide(topology, 2).next(start, target, List.of()))
                .as("with aa and dd at once, two servers would take four components")
                .containsExactly(new Step(List.of(new Move(0, 4, "d", "e"))));
        assertThat(new Transitions(topology, start, 2, 0).reach(target).moves()).isEqualTo(2);
    }

    @Test
    void aClosedDeviceStillCountsForItsRackAndReceivesNothing() {
        Topology topology = new Topology(Stream.of("a1", "b1", "c2", "d2", "e3")
                .map(name -> Server.of(name.substring(0, 1), name.substring(1), 1))
                .toList());
        TransitionGuide guide = new TransitionGuide(topology, 1);
        Arrangement start = Systems.arrangement("ca");

        assertThat(guide.closing(Set.of("a")).next(start, Systems.arrangement("be"), List.of()))
                .as("b shares a rack with a")
                .containsExactly(new Step(List.of(new Move(0, 1, "a", "e"))));
        assertThat(guide.closing(Set.of("e")).next(start, Systems.arrangement("de"), List.of()))
                .containsExactly(new Step(List.of(new Move(0, 0, "c", "d"))));
        assertThat(guide.closing(Set.of("e")).next(start, Systems.arrangement("ce"), List.of()))
                .isEmpty();
        assertThat(guide.closing(Set.of("b", "d")).next(start, Systems.arrangement("ac"), List.of()))
                .as("the one detour that is left")
                .containsExactly(new Step(List.of(new Move(0, 0, "c", "e"))));
    }

    @Test
    void aDeviceThatIsDownHoldsUpOnlyWhatWouldCostATransferOrARule() {
        TransitionGuide guide = new TransitionGuide(Systems.of(9, 9, 9, 9, 9), 1);
        Set<String> down = Set.of("e");

        assertThat(guide.next(Systems.arrangement("ab cc dd"), Systems.arrangement("ba cc de"), List.of(), down))
                .as("a pair on a server is no worse than the other groups")
                .containsExactly(new Step(List.of(new Move(0, 0, "a", "b"))));
        assertThat(guide.next(Systems.arrangement("ab cd"), Systems.arrangement("ba ce"), List.of(), down))
                .isEmpty();
    }

    @Test
    void refusesWhatDoesNotFitTogether() {
        TransitionGuide guide = new TransitionGuide(Systems.of(1, 1, 1), 1);
        Arrangement start = Systems.arrangement("ab");
        assertThatThrownBy(() -> guide.next(start, start.doubled(), List.of())).hasMessageContaining("1 groups of 2");
        assertThatThrownBy(() -> guide.next(start, Systems.arrangement("az"), List.of()))
                .hasMessageContaining("no device 'z'");
        assertThatThrownBy(() -> guide.next(start, start, List.of(new Step(List.of(new Move(0, 0, "c", "b"))))))
                .hasMessageContaining("not under way");
    }
}
