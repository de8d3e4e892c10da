package io.onefold.benchmarks.checkpoint;

import io.onefold.benchmarks.Scratch;
import io.onefold.core.Onefold;
import io.onefold.core.checkpoint.Collectives;
import io.onefold.core.checkpoint.DumpReport;
import io.onefold.core.internal.Engine;
import io.onefold.core.internal.checkpoint.BufferState;
import io.onefold.core.internal.checkpoint.DumpSettings;
import io.onefold.core.internal.checkpoint.Operations;
import io.onefold.core.internal.work.Task;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** One rank's part in the comparison. Rank 0 prints the table. */
record Trial(Collectives ranks, int stateBytes, int chunkBytes) {
    private static final int COPIES = 3;

    private static final long STORE_MEMORY_BYTES = 8 << 20;
    private static final double MB = 1e6;

    private enum Way {
        FULL("full replication"),
        LOCAL("local deduplication"),
        UNSHUFFLED("collective, not shuffled"),
        COLLECTIVE("collective");

        private final String title;

        Way(String title) {
            this.title = title;
        }
    }

    private record Result(Tally tally, double seconds) {}

    void run() throws IOException {
        ByteBuffer state = ModelState.of(ranks.rank(), stateBytes, chunkBytes);
        Map<Way, Result> results = new EnumMap<>(Way.class);
        // The first round warms up.
        for (int round = 0; round < 2; round++) {
            for (Way way : Way.values()) {
                results.put(way, measure(way, state));
            }
        }
        if (ranks.rank() == 0) {
            System.out.printf(
                    "%n| %d ranks of %d MiB, K=%d | stored, MB | sent, MB | largest receive, MB | seconds |%n",
                    ranks.size(), stateBytes >> 20, COPIES);
            System.out.println("| --- | ---: | ---: | ---: | ---: |");
            results.forEach(Trial::print);
        }
    }

    private Result measure(Way way, ByteBuffer state) throws IOException {
        try (Scratch scratch = Scratch.create()) {
            if (way == Way.FULL) {
                return timed(() -> FullReplication.dump(ranks, scratch.path(), state, COPIES));
            }
            DumpSettings settings = new DumpSettings(
                    chunkBytes,
                    way == Way.LOCAL ? 0 : DumpSettings.DEFAULT.frequentChunks(),
                    way == Way.COLLECTIVE,
                    progress -> {});
            try (Onefold store = Onefold.builder(scratch.path())
                    .memoryBytes(Math.max(STORE_MEMORY_BYTES, stateBytes))
                    .open()) {
                return timed(() -> {
                    DumpReport report = Operations.dump(
                            (Engine) store, ranks, settings, "state", COPIES, () -> new BufferState(List.of(state)));
                    return new Tally(report.storedBytes(), report.sentBytes(), report.receivedBytes());
                });
            }
        }
    }

    private Result timed(Task.Work<Tally> dump) throws IOException {
        Tally.barrier(ranks);
        long startNanos = System.nanoTime();
        Tally all = dump.call().overAll(ranks);
        Result result = new Result(all, (System.nanoTime() - startNanos) / 1e9);
        Tally.barrier(ranks);
        return result;
    }

    private static void print(Way way, Result result) {
        Tally tally = result.tally;
        System.out.printf(
                "| %s | %,.0f | %,.0f | %,.2f | %.1f |%n",
                way.title,
                tally.storedBytes() / MB,
                tally.sentBytes() / MB,
                tally.largestReceiveBytes() / MB,
                result.seconds);
    }
}
