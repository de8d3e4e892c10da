package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ranks as threads, over real sockets. */
class CheckpointCommandTest {
    private static final String SECRET = "the ranks' own secret";

    @TempDir
    Path temp;

    private final List<String> peers = new ArrayList<>();

    @BeforeEach
    void prepare() throws IOException {
        List<ServerSocket> held = new ArrayList<>();
        for (int rank = 0; rank < 3; rank++) {
            held.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
            peers.add("127.0.0.1:" + held.getLast().getLocalPort());
            Files.write(temp.resolve("state" + rank), stateOf(rank));
        }
        for (ServerSocket socket : held) {
            socket.close();
        }
    }

    private static byte[] stateOf(int rank) {
        byte[] bytes = new byte[3_000_000 + rank];
        new SplittableRandom(0).nextBytes(bytes);
        ByteBuffer.wrap(bytes).putInt(100_000, rank).put(1 << 21, new byte[bytes.length - (1 << 21)]);
        return bytes;
    }

    private Run run(int rank, String secret, List<String> addresses, Object... arguments) {
        Run.Shell shell = new Run.Shell();
        shell.environment = Map.of("ONEFOLD_CLUSTER_SECRET", secret);
        return shell.run(Stream.of(
                        Stream.<Object>of("checkpoint"),
                        Stream.of(arguments),
                        Stream.<Object>of(
                                "--data",
                                temp.resolve("store" + rank),
                                "--rank",
                                rank,
                                "--peers",
                                String.join(",", addresses)))
                .flatMap(part -> part)
                .toArray());
    }

    private Run run(int rank, Object... arguments) {
        return run(rank, SECRET, peers, arguments);
    }

    private static List<Run> ranks(int count, IntFunction<Run> rank) {
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            return IntStream.range(0, count)
                    .mapToObj(i -> CompletableFuture.supplyAsync(() -> rank.apply(i), threads))
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList();
        }
    }

    @Test
    void aCheckpointOutlivesAFolder() throws IOException {
        // Each rank goes on to its next command without waiting for the others to end theirs.
        List<Run> listings = ranks(3, rank -> {
            run(rank, "dump", "--copies", 2, "step 1", temp.resolve("state" + rank))
                    .succeeds();
            return run(rank, "ls", "--json").succeeds();
        });
        assertThat(listings.getLast().json().at("/checkpoints/0/name").asText()).isEqualTo("step 1");
        Files.move(temp.resolve("store0"), temp.resolve("lost"));

        ranks(
                3,
                rank -> run(rank, "restore", "step 1", temp.resolve("out" + rank))
                        .exits(0, "made again"));

        for (int rank = 0; rank < 3; rank++) {
            assertThat(temp.resolve("out" + rank)).hasBinaryContent(stateOf(rank));
        }
        ranks(3, rank -> run(rank, "rm", "step 1").succeeds());
        ranks(
                3,
                rank -> run(rank, "restore", "step 1", temp.resolve("out" + rank))
                        .exits(1, "there is no checkpoint 'step 1'"));
        new Run.Shell().run("verify", "--data", temp.resolve("store1")).succeeds();
    }

    @Test
    void aMissingRankIsNamed() {
        ranks(2, rank -> run(rank, "ls", "--timeout", "4s").exits(1, "rank 2 did not arrive"));
    }

    @Test
    void aWrongSecretIsNamedOnBothSides() {
        ranks(2, rank -> run(rank, SECRET + rank, peers.subList(0, 2), "ls").exits(1, "ONEFOLD_CLUSTER_SECRET"));
    }

    @Test
    void otherPeersAreNamedOnBothSides() {
        ranks(2, rank -> run(rank, SECRET, peers.subList(0, 2 + rank), "ls").exits(1, "different peers"));
    }

    @Test
    void oneRanksFailureEndsAll() {
        ranks(
                3,
                rank -> run(rank, "dump", "x", temp.resolve(rank == 1 ? "typo" : "state" + rank))
                        .exits(1, "typo"));
    }

    @Test
    void oneRanksMistakeIsToldToAll() {
        ranks(
                3,
                rank -> run(rank, "dump", "--chunk-size", rank == 1 ? "5KiB" : "4KiB", "x", temp.resolve("state0"))
                        .exits(rank == 1 ? 2 : 1, "a power of two"));
    }

    @Test
    void mistakesAreExplained() {
        run(3, "ls").exits(2, "from 0 to 2");
        run(0, "", peers, "ls").exits(2, "ONEFOLD_CLUSTER_SECRET is not set");
        run(0, SECRET, List.of(peers.getFirst(), peers.getFirst()), "ls").exits(2, "an address of its own");
        run(0, "dump", "--copies", 4, "x", "file").exits(2, "--copies");
    }
}
