package io.onefold.server.internal.launch;

import io.onefold.server.Node;
import io.onefold.server.internal.cli.Cli;
import io.onefold.server.internal.cli.Main;
import io.onefold.server.internal.cli.StopSignal;
import io.onefold.server.internal.cli.Terminal;
import io.onefold.server.internal.log.LogProvider;
import io.onefold.server.internal.node.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs each command once on a scratch store, so that the JVM can archive the classes that they load. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] args) throws IOException {
        LogProvider.install();
        VectorModule.load();
        Path scratch = Path.of(args[0]);
        Path source = Files.createDirectories(scratch.resolve("source"));
        Files.writeString(source.resolve("small"), "small");
        Files.writeString(
                source.resolve("large"),
                IntStream.range(0, 400_000).mapToObj(Integer::toString).collect(Collectors.joining(" ")));

        run("estimate", source.toString());
        runCommands(scratch);
        run(
                "ls",
                "--config=" + Files.writeString(scratch.resolve("settings"), "data = ['store']\naudit-log = 'audit'"));
        Path key = Files.writeString(scratch.resolve("key"), Secrets.randomHex(32));
        runEncrypted(scratch, key, "put", source.toString(), "bucket/", "--erasure=1+1");
        runEncrypted(
                scratch, key, "get", "bucket/", scratch.resolve("decrypted").toString());
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        try (Node node = Node.builder(scratch.resolve("store"))
                .listen(anyPort)
                .adminListen(anyPort)
                .start()) {
            runCommands(scratch);
        }
        // Last, since it ends the process.
        Main.main(new String[] {"put", key.toString(), "bucket/", "--data=" + scratch.resolve("store")});
    }

    private static void runCommands(Path scratch) {
        runOnStore(scratch, "put", scratch.resolve("source").toString(), "bucket/folder/");
        runOnStore(scratch, "get", "bucket/folder/", scratch.resolve("target").toString());
        runOnStore(scratch, "ls", "bucket");
        runOnStore(scratch, "ls", "--json");
        runOnStore(scratch, "stats");
        runOnStore(scratch, "stats", "--json");
        runOnStore(scratch, "verify");
        runOnStore(scratch, "rm", "--recursive", "bucket");
        runOnStore(scratch, "gc");
    }

    private static void runEncrypted(Path scratch, Path key, String... args) {
        Stream<String> options =
                Stream.of("--key-file=" + key, "--data=" + scratch.resolve("one"), "--data=" + scratch.resolve("two"));
        run(Stream.concat(Stream.of(args), options).toArray(String[]::new));
    }

    private static void runOnStore(Path scratch, String... args) {
        run(Stream.concat(Stream.of(args), Stream.of("--data=" + scratch.resolve("store")))
                .toArray(String[]::new));
    }

    private static void run(String... args) {
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(),
                System.out,
                System.err,
                Map.of(),
                true,
                Terminal.Prompt.NOBODY,
                new StopSignal());
        new Cli(terminal, () -> {}).run(args);
    }
}
