package io.onefold.server.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.Maintenance;
import io.onefold.server.internal.log.AuditLog;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A command's streams, environment and signals. Results go to standard output and all else to standard error. */
public final class Terminal {
    /** How long the end of a command waits for a terminal that is not being read. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final InputStream in;
    private final StandardOutput out;
    private final StandardError err;
    private final Map<String, String> environment;
    private final Progress progress;
    private final Prompt prompt;
    private final StopSignal stop;

    private AuditLog audit = AuditLog.NONE;

    /** Asks a person without showing the answer, which is empty if nobody is there. */
    public interface Prompt {
        Prompt NOBODY = question -> Optional.empty();

        Optional<String> ask(String question);
    }

    interface Work<T> {
        T run() throws IOException;
    }

    /** The terminal is {@code interactive} if a person watches standard error. */
    public Terminal(
            InputStream in,
            OutputStream out,
            PrintStream err,
            Map<String, String> environment,
            boolean interactive,
            Prompt prompt,
            StopSignal stop) {
        this.prompt = prompt;
        this.in = in;
        this.out = new StandardOutput(out);
        this.err = new StandardError(err);
        this.environment = new HashMap<>(environment);
        this.progress = new Progress(this.err, () -> interactive && !stop.isRaised());
        this.stop = stop;
        stop.onRaise(progress::close);
    }

    void addVariables(Map<String, String> variables) {
        environment.putAll(variables);
    }

    void auditTo(AuditLog log) {
        audit = log;
    }

    AuditLog audit() {
        return audit;
    }

    InputStream in() {
        return in;
    }

    OutputStream out() {
        return out;
    }

    StopSignal stop() {
        return stop;
    }

    Progress progress() {
        return progress;
    }

    /** An environment variable, unless it is missing or empty. */
    Optional<String> variable(String name) {
        return variableEvenIfEmpty(name).filter(value -> !value.isEmpty());
    }

    Optional<String> variableEvenIfEmpty(String name) {
        return Optional.ofNullable(environment.get(name));
    }

    Optional<String> askInSecret(String question) {
        return prompt.ask(question);
    }

    /** Writes to standard output at once. The caller escapes any names in the text. */
    void print(CharSequence text) throws IOException {
        progress.close();
        out.write(text.toString().getBytes(UTF_8));
    }

    /** Writes one line to standard error. */
    void say(String message) {
        err.write("onefold: " + Text.printable(message) + "\n");
    }

    /** Writes text of our own to standard error as it is. */
    void explain(String text) {
        err.write(text);
    }

    /** Shows a person {@code stage}, or whatever the work reports, for as long as it takes. */
    <T> T whileShowing(String stage, Work<T> work) throws IOException {
        try (progress) {
            progress.accept(Maintenance.Progress.of(stage));
            return work.run();
        }
    }

    /** Waits for a thread that writes to standard error, unless that is stuck. */
    static void awaitBriefly(Thread writer) {
        try {
            var unused = writer.join(PATIENCE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Unlike {@code System.out}, this throws when the pipe is closed or the disk is full. */
    private static final class StandardOutput extends OutputStream {
        private final OutputStream sink;

        StandardOutput(OutputStream sink) {
            this.sink = sink;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            try {
                sink.write(bytes, offset, length);
            } catch (IOException e) {
                throw new IOException("cannot write to standard output: " + e.getMessage(), e);
            }
        }
    }
}
