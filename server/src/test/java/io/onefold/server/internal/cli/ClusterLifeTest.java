package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.core.Onefold;
import io.onefold.core.RootChange;
import io.onefold.core.Secret;
import io.onefold.core.Session;
import io.onefold.server.ClusterOptions;
import io.onefold.server.Fixtures;
import io.onefold.server.NodeBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clusters over real sockets and logs. Founding one takes seconds, so each test follows one for a while. */
class ClusterLifeTest {
    private static final byte[] DATA = Fixtures.randomBytes(1, 3_000_000);
    private static final byte[] SMALL = Fixtures.randomBytes(2, 3_000);

    @TempDir
    Path temp;

    private Nodes nodes;

    @BeforeEach
    void open() throws IOException {
        nodes = new Nodes(temp, 5);
    }

    @AfterEach
    void close() {
        nodes.close();
    }

    @Test
    void growsShrinksAndReplacesItsNodes() throws Exception {
        nodes.startAll(3, builder -> builder.erasure(2, 1));
        nodes.put(0, "data", DATA);
        nodes.put(1, "small", SMALL);
        assertThat(nodes.get(2, "data")).isEqualTo(DATA);
        assertThat(nodes.on(1, "cluster", "status").succeeds().out())
                .contains("leader", "2+1", "the loss of 1 more node");
        nodes.on(0, "cluster", "remove", nodes.address(2)).exits(1, "needs 3 nodes", "would leave 2");
        nodes.on(0, "cluster", "replace", nodes.address(2)).exits(1, "is up");
        nodes.on(0, "cluster", "remove", "elsewhere:1").exits(1, "names no single node", nodes.address(1));

        nodes.start(3, nodes.options(3).join(nodes.address(1)).rack("r1"), builder -> builder, temp.resolve("second"));
        JsonNode grown = nodes.awaitStatus(0, "ok", 4).get("nodes").get(3);
        assertThat(grown.get("rack").asText()).isEqualTo("r1");
        assertThat(grown.get("disks"))
                .hasSize(2)
                .allMatch(disk -> disk.get("components").asInt() > 0);
        assertThat(nodes.folder(3).resolve("credentials"))
                .hasSameTextualContentAs(nodes.folder(0).resolve("credentials"));

        assertThat(nodes.on(0, "cluster", "remove", nodes.address(0)).succeeds().out())
                .contains("has left");
        nodes.stop(0);
        nodes.serve(0, 0).exits(1, "has been removed");
        nodes.awaitStatus(1, "ok", 3);

        nodes.stop(1);
        assertThat(nodes.awaitStatus(2, "degraded", 3).get("survivableFailures").asInt())
                .isZero();
        assertThat(nodes.on(2, "cluster", "replace", nodes.address(1))
                        .succeeds()
                        .out())
                .contains("start an empty node");
        nodes.serve(1, 1).exits(1, "replaced");
        nodes.start(4, nodes.options(4).join(nodes.address(2)), builder -> builder);
        assertThat(nodes.awaitStatus(4, "ok", 3).get("survivableFailures").asInt())
                .isOne();

        nodes.stop(2);
        Fixtures.wipe(nodes.folder(2));
        nodes.start(2, nodes.options(2).peers(List.of(nodes.address(2), nodes.address(3))), builder -> builder);
        nodes.awaitStatus(2, "ok", 3);
        assertThat(nodes.get(2, "data")).isEqualTo(DATA);
        assertThat(nodes.get(4, "small")).isEqualTo(SMALL);
        nodes.on(2, "gc").succeeds();
        assertThat(nodes.on(4, "verify").succeeds().out()).contains("no damage", "2+1 over 3 nodes");
        assertThat(nodes.on(3, "stats", "--json")
                        .json()
                        .at("/protection/lastCollection")
                        .isTextual())
                .isTrue();
    }

    @Test
    void takesInAStoreAndRecoversFromItsPacks() throws Exception {
        Path key = Files.writeString(temp.resolve("key"), "k".repeat(64));
        Secret secret = Secret.keyFile(key);
        UnaryOperator<NodeBuilder> encrypted = builder -> builder.erasure(2, 1).encryption(secret);
        nodes.on(1, "put", Files.write(temp.resolve("old"), DATA), "bucket/a-telling-name", "--key-file", key)
                .succeeds();

        nodes.startAll(3, encrypted);
        assertThat(nodes.get(0, "a-telling-name")).isEqualTo(DATA);
        nodes.put(2, "small", SMALL);
        Fixtures.await(() -> !Files.exists(nodes.folder(1).resolve("packs")));
        nodes.serve(3, 3, "--join", nodes.address(0)).exits(1, "is encrypted", "--key-file");
        nodes.stopAll();
        for (Path file : Fixtures.filesUnder(temp)) {
            assertThat(new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1))
                    .as("%s", file)
                    .doesNotContain("a-telling-name");
        }

        Fixtures.wipe(nodes.folder(0));
        for (int node = 1; node < 3; node++) {
            Fixtures.wipe(nodes.folder(node).resolve("raft"));
            nodes.serve(node, node, "--key-file", key).exits(1, "cluster recover");
            nodes.on(node, "cluster", "recover").succeeds();
        }
        nodes.serve(1, 1, "--key-file", key).exits(1, "marked for a recovery", "--peers");
        nodes.startAll(3, encrypted);
        nodes.awaitStatus(0, "ok", 3);
        assertThat(nodes.get(0, "a-telling-name")).isEqualTo(DATA);
        assertThat(nodes.get(1, "small")).isEqualTo(SMALL);

        nodes.stop(2);
        Path newKey = Files.writeString(temp.resolve("new-key"), "n".repeat(64));
        Secret newSecret = Secret.keyFile(newKey);
        nodes.on(2, "rekey", "--key-file", key, "--new-key-file", newKey).succeeds();
        nodes.serve(2, 2, "--key-file", key).exits(1, "wrong key file");
        nodes.start(2, nodes.options(2), builder -> builder.encryption(newSecret));
        assertThat(nodes.get(2, "a-telling-name")).isEqualTo(DATA);
    }

    @Test
    void refusesWhatDoesNotBelong() throws Exception {
        nodes.startAll(1, builder -> builder);
        nodes.put(0, "small", SMALL);
        String first = nodes.address(0);

        nodes.serve(0, 0).exits(1, "is already open");
        nodes.serve(1, 0, "--join", nodes.address(1)).exits(1, "Cannot listen for other nodes");
        nodes.serve(1, 1).exits(1, "give --peers", "--join");
        nodes.serve(1, 1, "--join", first, "--erasure", "2+1").exits(1, "erasure code is 1+0");
        nodes.serve(1, 1, "--join", first, "--key-file", Files.writeString(temp.resolve("key"), "k".repeat(64)))
                .exits(1, "not encrypted");
        nodes.shell.environment = Map.of("ONEFOLD_CLUSTER_SECRET", "another secret altogether");
        nodes.serve(1, 1, "--join", first).exits(1, "ONEFOLD_CLUSTER_SECRET");
        nodes.shell.environment = Map.of("ONEFOLD_CLUSTER_SECRET", Nodes.SECRET);

        // The refusals have left the folder as good as empty.
        nodes.put(1, "own", SMALL);
        nodes.on(1, "cluster", "status").exits(1, "on one machine");
        nodes.serve(1, 1, "--join", first).exits(1, "a store of its own");
        nodes.on(1, "get", "bucket/own", "-").succeeds();

        nodes.start(2, nodes.options(2).peers(List.of(nodes.address(2))), builder -> builder);
        nodes.stop(2);
        nodes.serve(2, 2, "--join", first).exits(1, "belongs to another cluster");
        nodes.serve(2, 3, "--join", first).exits(1, "belongs to node " + nodes.address(2));
        nodes.on(2, "gc").exits(1, "node of a cluster, which is not running");
        nodes.on(2, "serve").exits(1, "--peer-listen");

        nodes.stop(0);
        nodes.serve(0, 0, "--data", nodes.folder(2)).exits(1, "give one node's folders");
        nodes.start(0, nodes.options(0), builder -> builder);
        assertThat(nodes.get(0, "small")).isEqualTo(SMALL);
    }

    @Test
    void aFounderWithOtherFlagsIsRefusedAndTheOtherWaits() throws Exception {
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            ClusterOptions options = nodes.options(0).peers(List.of(nodes.address(0), nodes.address(1)));
            Future<?> first = threads.submit(() -> {
                nodes.start(0, options, builder -> builder.erasure(1, 1));
                return true;
            });
            try {
                Fixtures.await(() -> Files.exists(nodes.folder(0).resolve("onefold.candidate")));
                nodes.serve(1, 1, "--peers", nodes.peers(2), "--erasure", "2+0")
                        .exits(1, "was given --erasure 1+1, and this node 2+0");
                nodes.start(1, nodes.options(1).peers(List.of(nodes.address(1), nodes.address(0))), builder -> builder);
                first.get();
            } finally {
                first.cancel(true);
            }
        }
        assertThat(nodes.status(1).get("erasure").asText()).isEqualTo("1+1");
    }

    @Test
    void flagsThatCannotWorkAreWrongUsage() {
        nodes.on(0, "serve", "--peers", nodes.peers(3)).exits(2, "--peer-listen");
        nodes.on(0, "serve", "--peer-listen", "0.0.0.0:7000").exits(2, "other nodes cannot call");
        nodes.serve(0, 3, "--peers", nodes.peers(3)).exits(2, "must include this node");
        nodes.serve(0, 0, "--peers", nodes.peers(2) + ", " + nodes.address(1)).exits(2, "each peer once");
        nodes.serve(0, 0, "--peers", nodes.peers(2), "--join", nodes.address(1)).exits(2, "not both");
        nodes.serve(0, 0, "--join", nodes.address(0)).exits(2, "through itself");
        nodes.serve(0, 0, "--capacity", "1TB", "--capacity", "2TB").exits(2, "one for each");
        nodes.on(0, "cluster", "remove").exits(2, "one NODE");
        nodes.shell.environment = Map.of();
        nodes.serve(0, 0, "--peers", nodes.peers(3)).exits(2, "ONEFOLD_CLUSTER_SECRET is not set");
        assertThat(nodes.folder(0)).doesNotExist();
    }

    @Test
    void aStoreWhoseRootsDoNotFitIsRefusedAndStaysAStore() throws IOException {
        try (Onefold store = Onefold.builder(nodes.folder(0)).open();
                Session session = store.session()) {
            Address block = session.write(new Block(List.of(), ByteBuffer.allocate(1)));
            for (int batch = 0; batch < 11; batch++) {
                String prefix = batch + "n".repeat(2000);
                session.commit(IntStream.range(0, 100)
                        .mapToObj(i -> new RootChange(prefix + i, null, block))
                        .toList());
            }
        }
        nodes.serve(0, 0, "--peers", nodes.peers(1)).exits(1, "too long");
        nodes.put(0, "small", SMALL);
    }

    @Test
    void tooFewFoundersAreRefusedAtOnce() {
        nodes.serve(0, 0, "--peers", nodes.peers(2), "--erasure", "2+1").exits(1, "needs 3 nodes", "names 2");
    }
}
