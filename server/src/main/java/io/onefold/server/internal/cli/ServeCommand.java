package io.onefold.server.internal.cli;

import io.onefold.core.WrongKeyException;
import io.onefold.server.Node;
import io.onefold.server.NodeBuilder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        header = "Serve the store over S3.",
        description = {
            "%nCreates the store if it is missing, and runs until SIGTERM or Ctrl-C. The other commands work through it meanwhile.",
            "%nONEFOLD_ACCESS_KEY and ONEFOLD_SECRET_KEY give the first user's keys. Without them, a pair is generated into DIR/credentials.",
            "%nAn option can also be a variable, as ONEFOLD_GC_INTERVAL, or a key in the --config file, as gc-interval. Flags come first, and the file last.%n"
        },
        footer = {
            "%nExamples:",
            "  onefold serve --data /srv/onefold --listen 127.0.0.1:9000",
            "  onefold serve --peer-listen a:7000 --peers a:7000,b:7000,c:7000 --erasure 2+1",
            "  onefold serve --peer-listen d:7000 --join a:7000"
        })
final class ServeCommand implements Subcommand {
    @Mixin
    private DataOption data = new DataOption();

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Where S3 listens (default: 127.0.0.1:9000). Port 0 picks a free one.")
    private @Nullable InetSocketAddress listen;

    @Option(
            names = "--tls-cert",
            paramLabel = "FILE",
            description =
                    "Serve S3 over HTTPS only, with this PEM certificate and its chain. It is reloaded when it changes.")
    private @Nullable String certificateFile;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "The certificate's private key, in PEM.")
    private @Nullable String privateKeyFile;

    @Option(
            names = "--domain",
            paramLabel = "NAME",
            description = "Take the host BUCKET.NAME for that bucket. It can be repeated.")
    private List<String> domains = new ArrayList<>();

    @Option(
            names = "--admin-listen",
            paramLabel = "HOST:PORT",
            description = "Where the console, health, metrics and the admin API listen (default: 127.0.0.1:9001).")
    private @Nullable InetSocketAddress adminListen;

    @Option(
            names = "--gc-interval",
            paramLabel = "TIME",
            description = "The pause between background collections, such as 30m, or off (default: 1h).")
    private @Nullable Duration collectionInterval;

    @Option(
            names = "--scrub-interval",
            paramLabel = "TIME",
            description = "The pause between background scrubs, or off (default: 7d).")
    private @Nullable Duration scrubInterval;

    @Mixin
    private ClusterOption cluster = new ClusterOption();

    @Mixin
    private TierOption tier = new TierOption();

    @Mixin
    private DeltasOption deltas = new DeltasOption();

    @Mixin
    private GpuOption gpu = new GpuOption();

    @Mixin
    private JsonOption json = new JsonOption();

    @Mixin
    private LogOption log = new LogOption();

    record Ready(URI s3, URI admin) {}

    @Override
    public int run(Terminal terminal) throws IOException {
        log.apply();
        NodeBuilder builder = Node.builder((cluster.isGiven() ? data.folders() : data.foldersToCreate()).given())
                .deltas(deltas.enabled())
                .gpu(gpu.enabled());
        Optional.ofNullable(data.erasure).ifPresent(code -> builder.erasure(code.data(), code.parity()));
        Optional.ofNullable(collectionInterval).ifPresent(builder::collectionInterval);
        Optional.ofNullable(scrubInterval).ifPresent(builder::scrubInterval);
        Optional.ofNullable(listen).ifPresent(builder::listen);
        Optional.ofNullable(adminListen).ifPresent(builder::adminListen);
        Optional.ofNullable(data.config.auditLog)
                .ifPresent(file -> builder.auditLog(Arguments.path(file, "--audit-log")));
        cluster.applyTo(builder, terminal);
        tier.applyTo(builder, terminal);
        setTls(builder);
        domains.forEach(domain -> UsageException.unlessLegal("--domain", () -> builder.domain(domain)));
        setCredentials(terminal, builder);
        try (Node node = data.key.unlock(terminal, builder::encryption, () -> start(terminal, builder))) {
            node.credentialsFile().ifPresent(file -> log.tell(terminal, "the S3 keys are in " + file));
            json.print(
                    terminal,
                    new Ready(node.s3Url(), node.adminUrl()),
                    "onefold ready s3=" + node.s3Url() + " admin=" + node.adminUrl());
            terminal.stop().await();
            Terminal.awaitBriefly(Thread.ofPlatform()
                    .daemon()
                    .start(() -> log.tell(terminal, "stopping, once the requests in flight have finished")));
        }
        return Cli.SUCCESS;
    }

    /** A signal must end at once a prompt between two tries, and a wait for other nodes. */
    private Node start(Terminal terminal, NodeBuilder builder) throws IOException {
        terminal.stop().handle(!cluster.isGiven());
        try {
            Node node = builder.start();
            terminal.stop().handle(true);
            return node;
        } catch (WrongKeyException e) {
            terminal.stop().handle(false);
            throw e;
        }
    }

    private void setTls(NodeBuilder builder) {
        if (certificateFile != null && privateKeyFile != null) {
            builder.tls(pemFile(certificateFile, "--tls-cert"), pemFile(privateKeyFile, "--tls-key"));
        } else if (certificateFile != null || privateKeyFile != null) {
            throw new UsageException("give both --tls-cert and --tls-key; they may name the same file");
        }
    }

    private static Path pemFile(String argument, String option) {
        Path file = Path.of(argument);
        if (!Files.isRegularFile(file)) {
            throw new UsageException(option + " needs a PEM file, and there is no file '" + argument + "'");
        }
        return file;
    }

    private static void setCredentials(Terminal terminal, NodeBuilder builder) {
        Optional<String> accessKey = terminal.variable("ONEFOLD_ACCESS_KEY");
        Optional<String> secretKey = terminal.variable("ONEFOLD_SECRET_KEY");
        if (accessKey.isPresent() != secretKey.isPresent()) {
            throw new UsageException("set both ONEFOLD_ACCESS_KEY and ONEFOLD_SECRET_KEY, or neither");
        }
        accessKey.ifPresent(key -> UsageException.unlessLegal(
                "ONEFOLD_ACCESS_KEY or ONEFOLD_SECRET_KEY", () -> builder.credentials(key, secretKey.orElseThrow())));
    }
}
