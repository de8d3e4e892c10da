package io.onefold.server.internal.cli;

import io.onefold.server.internal.log.LogFormat;
import io.onefold.server.internal.log.LogProvider;
import java.util.List;
import java.util.Locale;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import picocli.CommandLine.Option;

/** The options that shape a server's log. */
final class LogOption {
    static final List<String> LEVELS = List.of("error", "warn", "info", "debug");

    @Option(
            names = "--log",
            paramLabel = "LEVEL",
            description = "error, warn, info (the default), or debug for a line on each request.")
    private String level = "info";

    @Option(
            names = "--log-format",
            paramLabel = "text|json",
            description = "How the log on standard error is written (default: text).")
    private String format = "text";

    /** For the commands that have no such options. */
    static void applyEnvironment(Terminal terminal) {
        LogProvider.configure(
                levelNamed(terminal.variable("ONEFOLD_LOG").orElse("warn").strip()), LogFormat.BRIEF);
    }

    void apply() {
        if (!isJson() && !format.equalsIgnoreCase("text")) {
            throw new UsageException("--log-format is text or json, not '" + format + "'");
        }
        LogProvider.configure(levelNamed(level), isJson() ? LogFormat.JSON : LogFormat.TEXT);
    }

    boolean isJson() {
        return format.equalsIgnoreCase("json");
    }

    /** Tells the operator, in a form that a reader of JSON lines can take. */
    void tell(Terminal terminal, String message) {
        if (isJson()) {
            LoggerFactory.getLogger(ServeCommand.class).info("{}", message);
        } else {
            terminal.say(message);
        }
    }

    private static Level levelNamed(String name) {
        if (!LEVELS.contains(name.toLowerCase(Locale.ROOT))) {
            throw new UsageException("the level of the log, in --log or ONEFOLD_LOG, is one of "
                    + String.join(", ", LEVELS) + ", not '" + name + "'");
        }
        return Level.valueOf(name.toUpperCase(Locale.ROOT));
    }
}
