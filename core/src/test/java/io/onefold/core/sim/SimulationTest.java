package io.onefold.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SimulationTest {
    private static final int USUAL_SEEDS = 200;
    private static final int REPLAYED_SEEDS = 20;

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void everySeedKeepsThePromises() {
        Seeds.sweep(
                USUAL_SEEDS,
                Simulation::run,
                "put",
                "revive",
                "slow put",
                "copy",
                "delete",
                "read",
                "read and delete",
                "session expired",
                "collection that removed blocks",
                "collection that kept deltas",
                "marking by a pack's bits",
                "verify",
                "scrub",
                "repair",
                "kill",
                "power cut",
                "bit flipped",
                "bit flipped in doubled metadata",
                "disk filled",
                "failed SYNC",
                "index damaged",
                "index deleted",
                "folder unplugged",
                "folder back stale",
                "folder replaced",
                "folder restored from a copy",
                "audit of degraded writes",
                "healed by a write");
    }

    @Test
    void aSeedTakesTheSameStepsWhateverRanBeforeIt() {
        List<Long> seeds = LongStream.range(Seeds.FIRST, Seeds.FIRST + REPLAYED_SEEDS)
                .boxed()
                .toList();
        Map<Long, Long> digests = digestsOf(seeds);
        assertThat(digests.values()).doesNotHaveDuplicates();
        assertThat(digestsOf(seeds.reversed())).isEqualTo(digests);
    }

    private static Map<Long, Long> digestsOf(List<Long> seeds) {
        return seeds.stream()
                .collect(Collectors.toMap(
                        seed -> seed, seed -> Simulation.run(seed).digest()));
    }
}
