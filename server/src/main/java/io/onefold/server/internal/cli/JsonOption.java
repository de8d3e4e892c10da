package io.onefold.server.internal.cli;

import io.onefold.server.internal.text.Json;
import java.io.IOException;
import picocli.CommandLine.Option;

/** The {@code --json} option. */
final class JsonOption {
    @Option(names = "--json", description = "Report in JSON.")
    boolean enabled;

    /** Prints {@code report} as one line of JSON, or else {@code text}. */
    void print(Terminal terminal, Object report, String text) throws IOException {
        terminal.print((enabled ? Json.write(report) : text) + "\n");
    }
}
