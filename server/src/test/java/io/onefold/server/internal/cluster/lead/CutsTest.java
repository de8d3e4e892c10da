package io.onefold.server.internal.cluster.lead;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.internal.format.Id;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CutsTest {
    private static final Id LEADER = new Id(0, 1);
    private static final Id A = new Id(0, 2);
    private static final Id B = new Id(0, 3);

    @Test
    void ofTwoFollowersThatWhichCannotBeCalledGoesAndThatIsEnough() {
        Cuts cuts = new Cuts(Map.of(LEADER, List.of(), A, List.of(B), B, List.of()));
        assertThat(cuts.culprit(node -> true, LEADER)).contains(B);
        assertThat(cuts.culprit(node -> !node.equals(B), LEADER)).isEmpty();
        assertThat(cuts.partedFrom(B)).containsExactly(A);
    }

    @Test
    void theLeaderGoesOnlyIfItHasMoreBrokenLinksThanAnyOther() {
        Cuts one = new Cuts(Map.of(LEADER, List.of(), A, List.of(LEADER), B, List.of()));
        assertThat(one.culprit(node -> true, LEADER)).contains(A);
        Cuts both = new Cuts(Map.of(LEADER, List.of(), A, List.of(LEADER), B, List.of(LEADER)));
        assertThat(both.culprit(node -> !node.equals(A), LEADER)).contains(LEADER);
    }

    @Test
    void nobodyIsBlamedForNotReachingANodeThatTheLeaderCannotEither() {
        assertThat(new Cuts(Map.of(LEADER, List.of(B), A, List.of(B))).culprit(node -> true, LEADER))
                .isEmpty();
    }
}
