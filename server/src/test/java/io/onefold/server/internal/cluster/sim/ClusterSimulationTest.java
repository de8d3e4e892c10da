package io.onefold.server.internal.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs the seeds from {@code onefold.sim.first} on, as many as {@code onefold.sim.seeds} says. */
class ClusterSimulationTest {
    private static final long FIRST = Long.getLong("onefold.sim.first", 0);
    private static final int USUAL_SEEDS = 12;
    private static final int SEEDS = Integer.getInteger("onefold.sim.seeds", USUAL_SEEDS);

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void everySeedKeepsThePromises() {
        Set<String> events = new TreeSet<>();
        for (long seed = FIRST; seed < FIRST + SEEDS; seed++) {
            events.addAll(Simulation.run(seed).counts().keySet());
        }
        if (SEEDS >= USUAL_SEEDS) {
            assertThat(events)
                    .as("what the seeds came across")
                    .contains(
                            "put",
                            "get",
                            "delete",
                            "copy",
                            "Supersede",
                            "Bury",
                            "Aim",
                            "SetUp",
                            "kill",
                            "power cut",
                            "partition",
                            "message lost",
                            "message repeated");
        }
    }

    @Test
    void aSeedTakesTheSameStepsWhateverRanBeforeIt() {
        long first = Simulation.run(FIRST + 1).digest();
        assertThat(Simulation.run(FIRST + 2).digest()).isNotEqualTo(first);
        assertThat(Simulation.run(FIRST + 1).digest()).isEqualTo(first);
    }
}
