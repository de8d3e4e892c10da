package io.onefold.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.internal.device.Closer;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills one of three ranks in the middle of a dump. */
@Tag("kills")
class CheckpointKillTest {
    private static final int RANKS = 3;
    private static final int VICTIM = 1;
    private static final int OLD_BYTES = 1 << 20;
    private static final int NEW_BYTES = 96 << 20;
    private static final long POLL_MILLIS = 5;

    private final Path folder;
    private final List<String> peers = new ArrayList<>();
    private final List<Process> started = new ArrayList<>();

    CheckpointKillTest(@TempDir Path folder) throws IOException {
        this.folder = folder;
        try (Closer held = new Closer()) {
            while (peers.size() < RANKS) {
                peers.add("127.0.0.1:"
                        + held.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()))
                                .getLocalPort());
            }
        }
    }

    @AfterEach
    void stop() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
    }

    @Test
    void aKilledDumpFailsOnAllRanksAndLeavesTheCheckpointThatItWouldReplace() throws Exception {
        writeStates(OLD_BYTES, 0);
        awaitSuccess(start("dump", "1m", "--copies=2"));

        writeStates(NEW_BYTES, RANKS);
        List<Process> dump = start("dump", "12s", "--copies=2");
        awaitNewChunks(dump.get(VICTIM));
        dump.get(VICTIM).destroyForcibly();
        for (int rank : List.of(0, 2)) {
            assertThat(Jdk.awaitExit(dump.get(rank))).isEqualTo(1);
            assertThat(log(rank))
                    .containsPattern("rank 1 (failed|stopped answering)")
                    .doesNotContain("\tat ", "committed");
        }

        // The killed rank's store then has the only copy of some chunks.
        Site.delete(folder.resolve("store0"));
        awaitSuccess(start("restore", "1m"));
        for (int rank = 0; rank < RANKS; rank++) {
            assertThat(folder.resolve("state" + rank)).hasBinaryContent(state(rank, OLD_BYTES));
        }
    }

    private static byte[] state(int seed, int sizeBytes) {
        return new Body(Body.Kind.INCOMPRESSIBLE, seed, sizeBytes).bytes();
    }

    private void writeStates(int sizeBytes, int firstSeed) throws IOException {
        for (int rank = 0; rank < RANKS; rank++) {
            Files.write(folder.resolve("state" + rank), state(firstSeed + rank, sizeBytes));
        }
    }

    private List<Process> start(String action, String timeout, String... options) throws IOException {
        for (int rank = 0; rank < RANKS; rank++) {
            ProcessBuilder command = new Site(folder, List.of(options))
                    .command(
                            "checkpoint",
                            action,
                            "--data=store" + rank,
                            "--rank=" + rank,
                            "--peers=" + String.join(",", peers),
                            "--timeout=" + timeout,
                            "latest",
                            "state" + rank);
            command.environment().put("ONEFOLD_CLUSTER_SECRET", "the ranks' own secret");
            started.add(command.redirectErrorStream(true)
                    .redirectOutput(folder.resolve("log" + rank).toFile())
                    .start());
        }
        return List.copyOf(started.subList(started.size() - RANKS, started.size()));
    }

    private void awaitSuccess(List<Process> ranks) throws IOException, InterruptedException {
        for (int rank = 0; rank < RANKS; rank++) {
            assertThat(Jdk.awaitExit(ranks.get(rank)))
                    .as("exit status, after: %s", log(rank))
                    .isZero();
        }
    }

    /** Until the victim has written more than the earlier checkpoint explains, and far less than this one needs. */
    private void awaitNewChunks(Process victim) throws IOException, InterruptedException {
        while (bytesIn(folder.resolve("store" + VICTIM).toFile()) < 8L * OLD_BYTES) {
            assertThat(victim.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS))
                    .as("it has ended, after: %s", log(VICTIM))
                    .isFalse();
        }
    }

    /** Unlike a walk, this does not mind files that go meanwhile. */
    private static long bytesIn(File tree) {
        File[] entries = tree.listFiles();
        return entries == null
                ? tree.length()
                : Arrays.stream(entries).mapToLong(CheckpointKillTest::bytesIn).sum();
    }

    private String log(int rank) throws IOException {
        return Files.readString(folder.resolve("log" + rank));
    }
}
