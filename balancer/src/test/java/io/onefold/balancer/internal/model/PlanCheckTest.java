package io.onefold.balancer.internal.model;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.balancer.Rules;
import io.onefold.balancer.Systems;
import org.junit.jupiter.api.Test;

class PlanCheckTest {
    private final Problem problem =
            new Problem(new Hierarchy(Systems.of(1, 1, 2).servers()), 2, 2, Rules.full(1), Origin.nowhere(4));

    @Test
    void refusesEachKindOfFault() {
        PlanCheck.check(problem, new int[] {0, 2, 1, 2});
        assertThatThrownBy(() -> PlanCheck.check(problem, new int[] {0, 2, 1, -1}))
                .hasMessageContaining("no device");
        assertThatThrownBy(() -> PlanCheck.check(problem, new int[] {0, 1, 2, 2}))
                .hasMessageContaining("limit");
        assertThatThrownBy(() -> PlanCheck.check(problem, new int[] {0, 2, 0, 1}))
                .hasMessageContaining("larger");
    }
}
