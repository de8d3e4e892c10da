package io.onefold.server.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.server.internal.log.AuditLog;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;

/** A command's streams, environment and signals. Results go to standard output and all else to standard error. */
public final class Terminal {
    private static final String ERASE_LINE = "\r\033[K";

    private final InputStream in;
    private final StandardOutput out;
    private final PrintStream err;
    private final Map<String, String> environment;
    private final boolean interactive;
    private final Prompt prompt;
    private final StopSignal stop;
    private final ReentrantLock errLock = new ReentrantLock();
    private boolean statusShown;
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
        this.err = err;
        this.environment = environment;
        this.interactive = interactive;
        this.stop = stop;
    }

    /** The same terminal, where these variables count unless the environment has them. */
    Terminal forCommand(Map<String, String> variables, AuditLog log) {
        Map<String, String> all = new HashMap<>(environment);
        variables.forEach((name, value) -> all.put(name, variable(name).orElse(value)));
        Terminal terminal = new Terminal(in, out.sink, err, all, interactive, prompt, stop);
        terminal.audit = log;
        return terminal;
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

    boolean interactive() {
        return interactive;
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
        out.write(text.toString().getBytes(UTF_8));
    }

    /** Writes one line to standard error. */
    void say(String message) {
        writeError("onefold: " + Text.printable(message) + "\n", false);
    }

    /** Writes text of our own to standard error as it is. */
    void explain(String text) {
        writeError(text, false);
    }

    /** Shows a line that the next output replaces. Wrapping is off meanwhile, since only one row can be erased. */
    void showStatus(String line) {
        writeError("\033[?7l" + line + "\033[?7h", true);
    }

    /** Shows a person {@code status} for as long as the work takes. */
    <T> T whileShowing(String status, Work<T> work) throws IOException {
        if (interactive) {
            showStatus(status);
        }
        try {
            return work.run();
        } finally {
            clearStatus();
        }
    }

    void clearStatus() {
        writeError("", false);
    }

    private void writeError(String text, boolean isStatus) {
        errLock.lock();
        try {
            err.print(statusShown ? ERASE_LINE + text : text);
            err.flush();
            statusShown = isStatus;
        } finally {
            errLock.unlock();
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
