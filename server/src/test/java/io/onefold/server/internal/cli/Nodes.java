package io.onefold.server.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.onefold.objects.OpenObject;
import io.onefold.server.ClusterOptions;
import io.onefold.server.Fixtures;
import io.onefold.server.Node;
import io.onefold.server.NodeBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Real nodes in this process, each with a folder and a port of its own. They are named by their numbers. */
final class Nodes implements AutoCloseable {
    static final String SECRET = "the secret of the tests";

    final Run.Shell shell = new Run.Shell();
    private final Path home;
    private final List<String> addresses = new ArrayList<>();
    private final Map<Integer, Node> running = new ConcurrentHashMap<>();

    Nodes(Path home, int most) throws IOException {
        this.home = home;
        shell.environment = Map.of("ONEFOLD_CLUSTER_SECRET", SECRET);
        // Below the ports that outgoing connections take, since each is free for a while between two starts.
        for (int port = 10_000 + Math.floorMod(home.hashCode(), 20_000); addresses.size() < most; port++) {
            try (ServerSocket free = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                addresses.add("127.0.0.1:" + free.getLocalPort());
            } catch (IOException expected) {
                // It is taken.
            }
        }
    }

    String address(int node) {
        return addresses.get(node);
    }

    String peers(int count) {
        return String.join(",", addresses.subList(0, count));
    }

    Path folder(int node) {
        return home.resolve("node" + node);
    }

    Node node(int node) {
        return running.get(node);
    }

    ClusterOptions options(int node) {
        return ClusterOptions.at(address(node), SECRET).rebuildAfter(Duration.ZERO);
    }

    void start(int node, ClusterOptions options, UnaryOperator<NodeBuilder> more, Path... moreFolders)
            throws IOException {
        NodeBuilder builder = Node.builder(Stream.concat(Stream.of(folder(node)), Stream.of(moreFolders))
                        .toList())
                .listen(Fixtures.ANY_PORT)
                .adminListen(Fixtures.ANY_PORT);
        running.put(node, more.apply(builder.cluster(options)).start());
    }

    /** Starts the first nodes as each other's peers. */
    void startAll(int count, UnaryOperator<NodeBuilder> more) throws Exception {
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Future<?>> starts = new ArrayList<>();
            for (int each = 0; each < count; each++) {
                int node = each;
                starts.add(threads.submit(() -> {
                    start(node, options(node).peers(addresses.subList(0, count)), more);
                    return node;
                }));
            }
            try {
                for (Future<?> start : starts) {
                    start.get();
                }
            } finally {
                starts.forEach(start -> start.cancel(true));
            }
        }
    }

    void stop(int node) throws IOException {
        running.remove(node).close();
    }

    /** Runs a command on a node's folder. */
    Run on(int node, Object... args) {
        return shell.run(Stream.concat(Stream.of(args), Stream.of("--data", folder(node)))
                .toArray());
    }

    /** For a start that is to be refused. */
    Run serve(int folder, int address, Object... args) {
        Stream<Object> serve = Stream.of(
                "serve", "--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0", "--peer-listen", address(address));
        return on(folder, Stream.concat(serve, Stream.of(args)).toArray());
    }

    JsonNode status(int node) throws IOException {
        return on(node, "cluster", "status", "--json").json();
    }

    JsonNode awaitStatus(int node, String status, int members) throws Exception {
        JsonNode[] last = new JsonNode[1];
        Fixtures.await(() -> {
            Thread.sleep(250);
            last[0] = status(node);
            return last[0].get("status").asText().equals(status)
                    && last[0].get("nodes").size() == members;
        });
        return last[0];
    }

    void put(int node, String key, byte[] bytes) throws IOException {
        Path file = Files.write(home.resolve("upload"), bytes);
        on(node, "put", file, "bucket/" + key).succeeds();
    }

    byte[] get(int node, String key) throws IOException {
        try (OpenObject object = node(node).objects().get("bucket", key);
                InputStream in = object.read()) {
            return in.readAllBytes();
        }
    }

    void stopAll() {
        List.copyOf(running.keySet()).stream()
                .map(node -> CompletableFuture.runAsync(
                        () -> {
                            try {
                                stop(node);
                            } catch (IOException e) {
                                throw new UncheckedIOException(e);
                            }
                        },
                        work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    @Override
    public void close() {
        stopAll();
    }
}
