package io.onefold.server.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Maintenance;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ProgressTest {
    @Test
    void aStageShowsAsMuchAsIsKnown() {
        assertThat(ProgressText.of(Maintenance.Progress.of("waiting"), 0)).isEqualTo("waiting ...");
        assertThat(ProgressText.of(new Maintenance.Progress("marking", 12_000, 0, "blocks"), 0))
                .isEqualTo("marking: 12,000 blocks");
        assertThat(ProgressText.of(new Maintenance.Progress("checking", 1 << 30, 4L << 30, "bytes"), 32 << 20))
                .isEqualTo("checking: 1.0 GiB of 4.0 GiB (25%), 32.0 MiB/s, 1:36 left");
        assertThat(ProgressText.of(new Maintenance.Progress("rewriting", 2, 64, "parts"), 0.01))
                .isEqualTo("rewriting: 2 of 64 parts (3%), 1:43:20 left");
    }

    @Test
    @Timeout(60)
    void aTerminalThatIsNotReadHoldsUpNeitherTheWorkNorASignal() throws Exception {
        CompletableFuture<Void> reached = new CompletableFuture<>();
        CompletableFuture<Void> read = new CompletableFuture<>();
        PrintStream stuck = new PrintStream(new OutputStream() {
            @Override
            public void write(int value) {
                reached.complete(null);
                read.join();
            }
        });
        StopSignal stop = new StopSignal();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Terminal terminal =
                new Terminal(InputStream.nullInputStream(), out, stuck, Map.of(), true, Terminal.Prompt.NOBODY, stop);

        terminal.progress().accept(Maintenance.Progress.of("first"));
        reached.get();
        terminal.print(terminal.whileShowing("second", () -> "result"));
        terminal.progress().accept(Maintenance.Progress.of("third"));
        stop.raise();

        assertThat(out.toString(UTF_8)).isEqualTo("result");
        assertThat(terminal.progress().isWanted()).isFalse();
        read.complete(null);
    }
}
