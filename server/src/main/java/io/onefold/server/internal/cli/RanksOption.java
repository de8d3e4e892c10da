package io.onefold.server.internal.cli;

import io.onefold.core.Onefold;
import io.onefold.core.OnefoldBuilder;
import io.onefold.core.OnefoldException;
import io.onefold.core.checkpoint.Checkpoints;
import io.onefold.core.checkpoint.Collectives;
import io.onefold.server.Ranks;
import io.onefold.server.internal.cluster.net.ClusterSecret;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.text.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that make a command one rank of a job, and the way from them to its checkpoints. */
final class RanksOption {
    /** What a rank does once it has joined. Returns the exit code. */
    interface Work {
        int run(Checkpoints checkpoints, Onefold store) throws IOException;
    }

    @Mixin
    DataOption data = new DataOption();

    @Option(
            names = "--rank",
            required = true,
            paramLabel = "N",
            description = "This process's place among the peers, from 0.")
    int rank;

    @Option(
            names = "--peers",
            required = true,
            paramLabel = "A,B,C",
            description = "Where each rank listens, as HOST:PORT. ONEFOLD_CLUSTER_SECRET must be set.")
    private List<String> peers = new ArrayList<>();

    @Option(names = "--timeout", paramLabel = "TIME", description = "How long to wait for another rank (default: 1m).")
    private Duration timeout = Duration.ofMinutes(1);

    int size() {
        return ClusterOption.addressesIn(peers).size();
    }

    /** Joins before it opens the store, so that the other ranks hear of it if that fails. */
    int run(Terminal terminal, boolean deltas, Work work) throws IOException {
        if (!data.isGiven()) {
            throw new UsageException("name this rank's own folder with --data");
        }
        DataFolders folders = data.foldersToCreate();
        if (folders.areANodes()) {
            throw new OnefoldException(folders.present().getFirst()
                    + " belongs to a node of a cluster; give each rank a folder of its own");
        }
        try (Collectives ranks = join(terminal)) {
            terminal.stop().onRaise(() -> ranks.abort("rank " + rank + " was stopped"));
            OnefoldBuilder builder = data.builder(folders).deltas(deltas);
            Onefold opened;
            try {
                opened = data.key.unlock(terminal, builder::encryption, builder::open);
            } catch (IOException | RuntimeException e) {
                ranks.abort("rank " + rank + " failed: " + Failures.describe(e));
                throw e;
            }
            try (Onefold store = opened) {
                return work.run(Checkpoints.on(store, ranks).watched(terminal.progress()), store);
            } catch (UsageException e) {
                ranks.abort("rank " + rank + " failed: " + e.getMessage());
                throw e;
            }
        }
    }

    private Collectives join(Terminal terminal) throws IOException {
        String secret = terminal.variable(ClusterSecret.VARIABLE).orElse("");
        try {
            return terminal.whileShowing(
                    "waiting for the other ranks",
                    () -> Ranks.join(rank, ClusterOption.addressesIn(peers), secret, timeout));
        } catch (IllegalArgumentException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
    }
}
