package io.onefold.server.internal.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.spi.ToolProvider;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "gpu",
        header = "Check or measure this machine's GPUs.",
        description = {
            "",
            "  check  list the GPUs and compare their fingerprints with the CPU's",
            "  bench  measure fingerprints and a whole put, on the CPU and on any GPU",
            ""
        },
        footer = {"%nExample:", "  onefold gpu check"})
final class GpuCommand implements Subcommand {
    private static final long MIN_BYTES = 1L << 20;
    private static final long MAX_BYTES = 1L << 30;
    private static final Duration DEFAULT_TIME = Duration.ofSeconds(2);
    private static final Duration MAX_TIME = Duration.ofMinutes(10);

    @Parameters(paramLabel = "check|bench", description = "One of the above.")
    private String action = "";

    @Option(
            names = "--size",
            paramLabel = "SIZE",
            description = "How much data bench works on: at most 1 GiB and a third of the heap, which is the default.")
    private @Nullable String size;

    @Option(
            names = "--time",
            paramLabel = "TIME",
            description = "How long bench measures each row but the puts (default: 2s).")
    private @Nullable Duration time;

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    public int run(Terminal terminal) throws IOException {
        String[] arguments = arguments();
        ToolProvider tool = ToolProvider.findFirst("onefold-gpu")
                .orElseThrow(
                        () -> new IOException("the jar onefold-gpu is not on the class path, so no GPU can be used"));
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = terminal.whileShowing(
                action.equals("check") ? "checking" : "measuring",
                () -> tool.run(new PrintWriter(out), new PrintWriter(err), arguments));
        terminal.print(out.toString());
        err.toString().lines().forEach(terminal::say);
        return exitCode;
    }

    private String[] arguments() {
        String format = json.enabled ? "json" : "text";
        if (action.equals("bench")) {
            return new String[] {action, format, String.valueOf(sizeBytes()), String.valueOf(timeMillis())};
        }
        if (!action.equals("check")) {
            throw new UsageException("there is no action '" + action + "'; the actions are check and bench");
        }
        if (size != null || time != null) {
            throw new UsageException("--size and --time are for bench");
        }
        return new String[] {action, format};
    }

    private long sizeBytes() {
        long most = Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / 3);
        long bytes = size == null ? most : Sizes.parse(size);
        if (bytes < MIN_BYTES || bytes > most) {
            throw new UsageException("--size is from 1 MiB to " + (most >> 20) + " MiB"
                    + (most < MAX_BYTES ? ", a third of the heap; JAVA_OPTS=-Xmx4g allows 1 GiB" : ""));
        }
        return bytes;
    }

    private long timeMillis() {
        Duration chosen = requireNonNullElse(time, DEFAULT_TIME);
        if (chosen.isZero() || chosen.compareTo(MAX_TIME) > 0) {
            throw new UsageException("--time is more than zero, and at most 10m");
        }
        return chosen.toMillis();
    }
}
