package io.onefold.server.internal.cluster.sim;

import static io.onefold.core.Samples.KIB;

import io.onefold.core.Chunking;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.sim.Chance;
import java.time.Duration;
import java.util.List;
import java.util.random.RandomGenerator;

/** What kind of cluster is tested. Its memory is so small that a few KiB fill a small pack, a stripe or a mark set. */
record Blueprint(
        Erasure code, int nodes, int groups, boolean encrypted, Chunking chunking, int memoryBytes, Duration grace) {
    static Blueprint any(RandomGenerator random) {
        Erasure code = Chance.among(
                random,
                List.of(
                        new Erasure(2, 1),
                        new Erasure(2, 1),
                        new Erasure(2, 1),
                        new Erasure(1, 1),
                        new Erasure(1, 2),
                        new Erasure(2, 2),
                        new Erasure(3, 1)));
        return new Blueprint(
                code,
                code.parity() == 2 && random.nextBoolean() ? 5 : Math.max(3, code.fragments()) + random.nextInt(2),
                2 << random.nextInt(2),
                Chance.oneIn(random, 8),
                Chance.oneIn(random, 3) ? Chunking.contentDefined() : Chunking.fixed(4 * KIB),
                (32 * KIB) << random.nextInt(4),
                Duration.ofSeconds(Chance.among(random, List.of(0, 2, 60))));
    }

    static Blueprint of(Erasure code, int nodes, Duration grace) {
        return new Blueprint(code, nodes, 2, false, Chunking.fixed(4 * KIB), 64 * KIB, grace);
    }
}
