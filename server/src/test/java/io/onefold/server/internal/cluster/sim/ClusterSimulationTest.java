package io.onefold.server.internal.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.sim.Seeds;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ClusterSimulationTest {
    private static final int USUAL_SEEDS = 12;

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void everySeedKeepsThePromises() {
        Seeds.sweep(
                USUAL_SEEDS,
                Simulation::run,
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

    @Test
    void aSeedTakesTheSameStepsWhateverRanBeforeIt() {
        long first = Simulation.run(Seeds.FIRST + 1).digest();
        assertThat(Simulation.run(Seeds.FIRST + 2).digest()).isNotEqualTo(first);
        assertThat(Simulation.run(Seeds.FIRST + 1).digest()).isEqualTo(first);
    }
}
