package io.onefold.server.internal.cli;

import io.onefold.server.internal.launch.HeadStart;
import io.onefold.server.internal.log.LogProvider;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** What {@code bin/onefold} runs. */
public final class Main {
    /** A server's two ports get 30 seconds each. Beyond this it is stuck, as on a log that nobody reads, and a halt loses nothing. */
    private static final long STOP_SECONDS = 80;

    private Main() {}

    public static void main(String[] args) {
        LogProvider.install();
        HeadStart headStart = new HeadStart(args.length == 0 ? "" : args[0]);
        StopSignal stop = new StopSignal();
        Terminal terminal = new Terminal(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                System.err,
                System.getenv(),
                Boolean.getBoolean("onefold.terminal"),
                Main::askInSecret,
                stop);

        CompletableFuture<Integer> exitCode = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!exitCode.isDone() && stop.raise()) {
                // After a signal the JVM would exit with 128 and the signal's number, which reads as a failure.
                Runtime.getRuntime()
                        .halt(exitCode.completeOnTimeout(Cli.FAILURE, STOP_SECONDS, TimeUnit.SECONDS)
                                .join());
            }
        }));
        try {
            exitCode.complete(new Cli(terminal, headStart::await).run(args));
            headStart.await();
        } finally {
            exitCode.complete(Cli.FAILURE);
        }
        System.exit(exitCode.join());
    }

    private static Optional<String> askInSecret(String question) {
        // Java 22 to 24 would otherwise offer a console on a pipe, and take the data in it for the answer.
        System.setProperty("jdk.console", "java.base");
        return Optional.ofNullable(System.console())
                .map(console -> console.readPassword("%s", question))
                .map(String::new);
    }
}
