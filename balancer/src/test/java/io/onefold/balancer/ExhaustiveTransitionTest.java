package io.onefold.balancer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Every target from every start, up to symmetry, on small systems; and a search of all paths where a rule gave way. */
class ExhaustiveTransitionTest {
    private static final Topology NESTED = new Topology(List.of(
            new Server("one", "left", List.of(new Device("a", 1), new Device("b", 1))),
            Server.of("c", "left", 1),
            Server.of("d", "right", 1)));

    @Test
    void aRuleGivesWayOnlyWhereNoPathKeepsIt() {
        assertThat(relaxedCases(Systems.of(1, 1, 1), 1, 3))
                .as("each other order of abc")
                .isEqualTo(5);
        assertThat(relaxedCases(NESTED, 1, 3)).isPositive();
        assertThat(relaxedCases(Systems.of(1, 1, 2), 1, 4)).isZero();
        assertThat(relaxedCases(Systems.of(1, 2, 3), 2, 2)).isZero();
    }

    @Test
    @EnabledIfSystemProperty(named = "onefold.balancer.sweep", matches = ".+")
    void norOnLargerSystems() {
        assertThat(relaxedCases(Systems.of(1, 1, 1, 1), 1, 4)).isZero();
        assertThat(relaxedCases(Systems.of(1, 1, 2), 1, 5)).isZero();
        assertThat(relaxedCases(NESTED, 1, 4)).isZero();
        assertThat(relaxedCases(Systems.of(1, 1, 1, 1), 2, 2)).isZero();
        assertThat(relaxedCases(Systems.of(1, 1), 2, 4)).isZero();
        assertThat(relaxedCases(Systems.of(1, 1, 1), 2, 3)).isPositive();
    }

    /** Fails unless every transition ends, and those that relax a rule had to. */
    private static int relaxedCases(Topology topology, int groups, int width) {
        List<Arrangement> all = Systems.all(Systems.devices(topology), groups, width);
        Map<Arrangement, Promise> assessed =
                all.stream().collect(Collectors.toMap(each -> each, each -> Promise.of(topology, each)));
        int seed = 0;
        int relaxed = 0;
        for (Arrangement start :
                all.stream().filter(ExhaustiveTransitionTest::isInOrder).toList()) {
            for (Arrangement target : all) {
                if (!new Transitions(topology, start, 1, seed++)
                        .reach(target)
                        .relaxed()
                        .isEmpty()) {
                    relaxed++;
                    List<Arrangement> allowed = all.stream()
                            .filter(each -> assessed.get(start)
                                    .orWorse(assessed.get(target))
                                    .isKeptBy(assessed.get(each)))
                            .toList();
                    assertThat(hasPath(start, target, allowed))
                            .as("a path from %s to %s", start, target)
                            .isFalse();
                }
            }
        }
        return relaxed;
    }

    /** Renumbering a group's distinguished components, or its plain ones, gives the same case again. */
    private static boolean isInOrder(Arrangement arrangement) {
        return arrangement.toLists().stream()
                .allMatch(group -> IntStream.range(1, group.size())
                        .allMatch(index -> index == Arrangement.DISTINGUISHED
                                || group.get(index - 1).compareTo(group.get(index)) <= 0));
    }

    private static boolean hasPath(Arrangement start, Arrangement target, List<Arrangement> allowed) {
        List<Arrangement> reached = new ArrayList<>(List.of(start));
        List<Arrangement> unreached = new ArrayList<>(allowed);
        for (int next = 0; next < reached.size() && unreached.contains(target); next++) {
            Arrangement from = reached.get(next);
            unreached.removeIf(to -> isOneStep(from, to) && reached.add(to));
        }
        return reached.contains(target);
    }

    private static boolean isOneStep(Arrangement from, Arrangement to) {
        for (int group = 0; group < from.groups(); group++) {
            int moved = 0;
            for (int index = 0; index < from.width(); index++) {
                moved += from.device(group, index).equals(to.device(group, index)) ? 0 : 1;
                if (moved > (index < Arrangement.DISTINGUISHED ? 1 : 3)) {
                    return false;
                }
            }
        }
        return true;
    }
}
