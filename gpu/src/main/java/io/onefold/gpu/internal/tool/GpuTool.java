package io.onefold.gpu.internal.tool;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.onefold.gpu.internal.driver.Driver;
import io.onefold.gpu.internal.driver.DriverLoader;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.spi.ToolProvider;

/**
 * What {@code onefold gpu} hands over to, once it has checked the options. The arguments are {@code check text|json}, or
 * {@code bench text|json BYTES MILLISECONDS}. Each line of the error output is one problem.
 */
public final class GpuTool implements ToolProvider {
    interface DriverSource {
        Driver load() throws IOException;
    }

    interface Report {
        String text();

        List<String> problems();
    }

    private final DriverSource source;

    public GpuTool() {
        this(DriverLoader::load);
    }

    GpuTool(DriverSource source) {
        this.source = source;
    }

    @Override
    public String name() {
        return "onefold-gpu";
    }

    @Override
    public int run(PrintWriter out, PrintWriter err, String... args) {
        try {
            Report report = switch (args[0]) {
                case "check" -> Check.run(source);
                case "bench" ->
                    Bench.run(source, Integer.parseInt(args[2]), Duration.ofMillis(Long.parseLong(args[3])));
                default -> throw new IllegalArgumentException("there is no action " + args[0]);
            };
            out.print(args[1].equals("json") ? new ObjectMapper().writeValueAsString(report) + "\n" : report.text());
            report.problems().forEach(err::println);
            return report.problems().isEmpty() ? 0 : 1;
        } catch (IOException e) {
            err.println(e.getMessage());
            return 1;
        }
    }
}
