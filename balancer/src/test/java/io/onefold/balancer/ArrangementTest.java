package io.onefold.balancer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArrangementTest {
    private final Arrangement arrangement = Systems.arrangement("ab ca bc");

    @Test
    void goesToListsAndBack() {
        assertThat(arrangement.toLists()).containsExactly(List.of("a", "b"), List.of("c", "a"), List.of("b", "c"));
        assertThat(Arrangement.of(arrangement.toLists())).isEqualTo(arrangement).hasSameHashCodeAs(arrangement);
        assertThat(arrangement).isNotEqualTo(Systems.arrangement("abc abc"));
    }

    @Test
    void doublingLeavesEveryHashOnItsDevices() {
        for (Arrangement before : List.of(arrangement, Systems.arrangement("ab ca"))) {
            Arrangement doubled = before.doubled();
            assertThat(doubled.groups()).isEqualTo(2 * before.groups());
            new SplittableRandom(1).longs(200).forEach(hash -> {
                assertThat(doubled.groupOf(hash)).isEqualTo(Long.remainderUnsigned(hash, doubled.groups()));
                assertThat(doubled.group(doubled.groupOf(hash))).isEqualTo(before.group(before.groupOf(hash)));
            });
        }
    }

    @Test
    void movesLeadToTheirTargetAndApplyOnlyOnce() {
        Arrangement target = Systems.arrangement("db ca cb");
        List<Move> moves = arrangement.movesTo(target);
        assertThat(moves).hasSize(3).contains(new Move(0, 0, "a", "d"));
        assertThat(arrangement.with(moves)).isEqualTo(target);
        assertThatThrownBy(() -> target.with(moves)).hasMessageContaining("does not start at 'd'");
    }

    @Test
    void badInputIsNamed() {
        assertThatThrownBy(() -> Systems.arrangement("ab c")).hasMessage("group 1 has 1 components, but group 0 has 2");
        assertThatThrownBy(() -> Arrangement.of(List.of())).hasMessageContaining("at least 1 group");
        assertThatThrownBy(() -> arrangement.device(0, 2)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> Systems.of(1, 0)).hasMessageContaining("'b' must be above 0");
        assertThatThrownBy(() -> Systems.of(Long.MAX_VALUE, 1)).hasMessageContaining("8 EiB");
        assertThatThrownBy(() -> new Topology(List.of(Server.of("a", "", 1), Server.of("a", "", 2))))
                .hasMessage("two servers are named 'a'");
    }

    @Test
    void failuresSurvivedAreThoseOfTheWorstGroup() {
        Topology topology = new Topology(List.of(
                new Server("one", "left", List.of(new Device("a", 9), new Device("b", 9))),
                Server.of("c", "left", 9),
                Server.of("d", "right", 9),
                Server.of("e", "right", 6)));
        Assessment assessment = new Assessment(topology, Systems.arrangement("acde abce"));
        assertThat(Stream.of(Level.values()).map(level -> assessment.failuresSurvived(level, 2)))
                .containsExactly(2, 1, 0);
        assertThat(Stream.of(Level.values()).map(level -> assessment.failuresSurvived(level, 3)))
                .containsExactly(3, 2, 1);
        assertThat(Stream.of(Level.values()).map(assessment::mostShared)).containsExactly(1, 2, 3);
        assertThat(assessment.fullestDevices()).containsExactly("e");
        assertThat(assessment.usableBytes()).isEqualTo(8 * 3);
    }
}
