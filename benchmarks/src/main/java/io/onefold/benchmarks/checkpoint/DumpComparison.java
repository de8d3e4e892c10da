package io.onefold.benchmarks.checkpoint;

import io.onefold.core.checkpoint.Collectives;
import io.onefold.server.Ranks;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Starts the ranks of {@code benchmarks/checkpoints}. */
public final class DumpComparison {
    private static final int PROCESSES = 8;
    private static final int THREADS = 400;
    private static final Duration TIMEOUT = Duration.ofMinutes(5);

    private DumpComparison() {}

    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        if (arguments[0].equals("rank")) {
            List<String> peers = List.of(arguments).subList(2, arguments.length);
            try (Collectives ranks =
                    Ranks.join(Integer.parseInt(arguments[1]), peers, "only for this benchmark", TIMEOUT)) {
                new Trial(ranks, 64 << 20, 16 << 10).run();
            }
            return;
        }
        for (String kind : arguments) {
            switch (kind) {
                case "processes" -> inProcesses();
                case "threads" -> inThreads();
                default -> throw new IllegalArgumentException("ranks are processes or threads, not " + kind);
            }
        }
    }

    private static void inProcesses() throws IOException, InterruptedException {
        List<String> peers = new ArrayList<>();
        for (int rank = 0; rank < PROCESSES; rank++) {
            // Each has a loopback address of its own, and so counts as a host.
            InetAddress host = InetAddress.getByName("127.0.0." + (rank + 1));
            try (ServerSocket free = new ServerSocket(0, 1, host)) {
                peers.add(host.getHostAddress() + ":" + free.getLocalPort());
            }
        }
        List<Process> ranks = new ArrayList<>();
        for (int rank = 0; rank < PROCESSES; rank++) {
            List<String> command = new ArrayList<>(
                    List.of(ProcessHandle.current().info().command().orElseThrow()));
            command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
            command.addAll(List.of(
                    "-Xmx768m",
                    "-cp",
                    System.getProperty("java.class.path"),
                    DumpComparison.class.getName(),
                    "rank",
                    String.valueOf(rank)));
            command.addAll(peers);
            ranks.add(new ProcessBuilder(command).inheritIO().start());
        }
        for (Process rank : ranks) {
            if (rank.waitFor() != 0) {
                throw new IOException("a rank failed");
            }
        }
    }

    private static void inThreads() throws InterruptedException, ExecutionException {
        List<String> hosts =
                IntStream.range(0, THREADS).mapToObj(rank -> "host" + rank).toList();
        List<Callable<Boolean>> trials = Collectives.inProcess(hosts, TIMEOUT).stream()
                .<Callable<Boolean>>map(ranks -> () -> {
                    new Trial(ranks, 2 << 20, 4 << 10).run();
                    return true;
                })
                .toList();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Future<Boolean> done : threads.invokeAll(trials)) {
                done.get();
            }
        }
    }
}
