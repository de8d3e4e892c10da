package io.onefold.server.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.stream.Stream;

/** A command line that was run in this process, and what it printed. */
record Run(int exitCode, String out, String err) {

    /** The surroundings of a run, which a test may change first. */
    static final class Shell {
        InputStream in = InputStream.nullInputStream();
        OutputStream out;
        Map<String, String> environment = Map.of();
        boolean interactive;
        Terminal.Prompt prompt = Terminal.Prompt.NOBODY;
        final StopSignal stop = new StopSignal();

        Run run(Object... args) {
            ByteArrayOutputStream captured = new ByteArrayOutputStream();
            ByteArrayOutputStream err = new ByteArrayOutputStream();
            Terminal terminal = new Terminal(
                    in,
                    out == null ? captured : out,
                    new PrintStream(err, true, UTF_8),
                    environment,
                    interactive,
                    prompt,
                    stop);
            int exitCode = new Cli(terminal, () -> {})
                    .run(Stream.of(args).map(Object::toString).toArray(String[]::new));
            return new Run(exitCode, captured.toString(UTF_8), err.toString(UTF_8));
        }
    }

    Run succeeds() {
        assertThat(exitCode).as(err).isZero();
        return this;
    }

    Run exits(int expected, String... messageParts) {
        assertThat(exitCode).as(err).isEqualTo(expected);
        assertThat(err).contains(messageParts).doesNotContain("Exception", "\tat ");
        return this;
    }

    JsonNode json() throws IOException {
        return new ObjectMapper()
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(out);
    }
}
