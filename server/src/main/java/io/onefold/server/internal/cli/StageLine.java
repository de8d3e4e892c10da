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
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** Shows the stage that some work is in, with its rate and the time left, on a terminal only. */
final class StageLine implements Consumer<Maintenance.Progress> {
    private static final long PERIOD_NANOS = 250_000_000;

    private final Terminal terminal;
    private Maintenance.Progress first = Maintenance.Progress.of("");
    private long firstNanos;
    private long shownNanos;

    StageLine(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Runs one of a store's jobs, and asks meanwhile how far it is, since the work may be a server's. */
    static <T> T follow(Terminal terminal, Storage storage, JobKind job, String verb, Terminal.Work<T> work)
            throws IOException {
        StageLine line = new StageLine(terminal);
        return terminal.whileShowing(verb + " ...", () -> {
            try (ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
                    Thread.ofPlatform().daemon().factory())) {
                if (terminal.interactive()) {
                    var unused = timer.scheduleWithFixedDelay(
                            () -> line.poll(storage, job), PERIOD_NANOS, PERIOD_NANOS, TimeUnit.NANOSECONDS);
                }
                return work.run();
            }
        });
    }

    private void poll(Storage storage, JobKind job) {
        try {
            storage.progressOf(job).ifPresent(this);
        } catch (IOException e) {
            // The work itself will meet this, and report it.
        }
    }

    @Override
    public synchronized void accept(Maintenance.Progress now) {
        long nanos = System.nanoTime();
        if (!first.stage().equals(now.stage()) || now.done() < first.done()) {
            first = now;
            firstNanos = nanos;
        } else if (nanos - shownNanos < PERIOD_NANOS) {
            return;
        }
        shownNanos = nanos;
        if (terminal.interactive()) {
            terminal.showStatus(
                    line(now, (double) (now.done() - first.done()) * 1e9 / (double) Math.max(1, nanos - firstNanos)));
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
