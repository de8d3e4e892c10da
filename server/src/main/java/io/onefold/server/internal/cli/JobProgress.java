package io.onefold.server.internal.cli;

import io.onefold.core.Maintenance;
import io.onefold.server.internal.storage.JobKind;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Shows how far a collection, check or repair is, on a terminal only. The work may be a server's. */
final class JobProgress {
    private static final long PERIOD_MILLIS = 500;

    private final Terminal terminal;
    private final Storage storage;
    private final JobKind job;
    private Maintenance.@Nullable Progress first;
    private long firstNanos;

    private JobProgress(Terminal terminal, Storage storage, JobKind job) {
        this.terminal = terminal;
        this.storage = storage;
        this.job = job;
    }

    static <T> T show(Terminal terminal, Storage storage, JobKind job, String verb, Terminal.Work<T> work)
            throws IOException {
        return terminal.whileShowing(verb + " ...", () -> {
            try (ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
                    Thread.ofPlatform().daemon().factory())) {
                if (terminal.interactive()) {
                    var unused = timer.scheduleWithFixedDelay(
                            new JobProgress(terminal, storage, job)::update,
                            PERIOD_MILLIS,
                            PERIOD_MILLIS,
                            TimeUnit.MILLISECONDS);
                }
                return work.run();
            }
        });
    }

    private void update() {
        try {
            storage.progressOf(job).ifPresent(now -> {
                if (first == null || !first.stage().equals(now.stage()) || now.done() < first.done()) {
                    first = now;
                    firstNanos = System.nanoTime();
                }
                terminal.showStatus(
                        line(now, (now.done() - first.done()) * 1e9 / Math.max(1, System.nanoTime() - firstNanos)));
            });
        } catch (IOException e) {
            // The work itself will meet this, and report it.
        }
    }

    static String line(Maintenance.Progress now, double perSecond) {
        String stage = Text.printable(now.stage());
        if (now.unit().isEmpty()) {
            return stage + " ...";
        }
        LongFunction<String> amount = count ->
                now.unit().equals("bytes") ? Text.size(count) : String.format(Locale.ROOT, "%,d %s", count, now.unit());
        return stage + ": " + Progress.amounts(now.done(), now.total(), perSecond, amount);
    }
}
