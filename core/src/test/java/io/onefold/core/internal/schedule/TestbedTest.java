package io.onefold.core.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TestbedTest {
    static LongStream seeds() {
        return LongStream.range(0, Integer.getInteger("testbed.seeds", 3)).map(i -> 1000 + i);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void skewedWorkFinishesWithinATenthOfTheIdeal(long seed) {
        double ideal = new Testbed(seed).idealNanos();
        Map<Testbed.Policy, Double> times = new EnumMap<>(Testbed.Policy.class);
        for (Testbed.Policy policy : Testbed.Policy.values()) {
            times.put(policy, (double) new Testbed(seed).run(policy) / ideal);
        }
        System.out.println("seed " + seed + ", time over the ideal: " + times);
        assertThat(times.get(Testbed.Policy.SCHEDULED))
                .isBetween(1.0, 1.1)
                .isLessThan(times.get(Testbed.Policy.STATIC));
    }
}
