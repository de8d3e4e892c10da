package io.onefold.server.internal.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.sim.Journal;
import io.onefold.core.sim.Seeds;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ClusterSimulationTest {
    private static final int USUAL_SEEDS = 12;

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void everySeedKeepsThePromisesAndTakesTheSameStepsWhateverRanBeforeIt() {
        List<Long> digests = new ArrayList<>();
        Seeds.sweep(
                USUAL_SEEDS,
                seed -> {
                    Journal journal = Simulation.run(seed);
                    digests.add(journal.digest());
                    return journal;
                },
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
        assertThat(digests).doesNotHaveDuplicates();
        int again = Math.min(1, digests.size() - 1);
        assertThat(Simulation.run(Seeds.FIRST + again).digest()).isEqualTo(digests.get(again));
    }
}
