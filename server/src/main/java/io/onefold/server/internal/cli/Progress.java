package io.onefold.server.internal.cli;

import io.onefold.server.internal.text.Text;
import io.onefold.server.internal.transfer.Tally;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;

/** Shows how far a transfer is, on a terminal only. */
final class Progress implements AutoCloseable {
    private static final long PERIOD_MILLIS = 250;

    private final Terminal terminal;
    private final String verb;
    private final Tally tally;
    private final LongSupplier movedBytes;
    private final long totalBytes;
    private final long startNanos = System.nanoTime();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().factory());

    /** {@code totalBytes} is 0 when it is not known. */
    Progress(Terminal terminal, String verb, Tally tally, long totalBytes) {
        this(terminal, verb, tally, tally::movedBytes, totalBytes);
    }

    /** For work that counts no objects. */
    Progress(Terminal terminal, String verb, LongSupplier movedBytes, long totalBytes) {
        this(terminal, verb, new Tally(terminal::say), movedBytes, totalBytes);
    }

    Progress(Terminal terminal, String verb, Tally tally, LongSupplier movedBytes, long totalBytes) {
        this.terminal = terminal;
        this.verb = verb;
        this.tally = tally;
        this.movedBytes = movedBytes;
        this.totalBytes = totalBytes;
        if (terminal.interactive()) {
            show();
            var unused = timer.scheduleWithFixedDelay(this::show, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
            terminal.stop().onRaise(this::close);
        }
    }

    private void show() {
        double seconds = Math.max(System.nanoTime() - startNanos, 1) / 1e9;
        terminal.showStatus(verb + " " + line(tally.totals().objects(), movedBytes.getAsLong(), totalBytes, seconds));
    }

    static String line(long objects, long movedBytes, long totalBytes, double seconds) {
        if (movedBytes == 0) {
            return objects == 0 ? "..." : Text.count(objects, "object");
        }
        return (objects == 0 || totalBytes >= movedBytes ? "" : Text.count(objects, "object") + ", ")
                + amounts(movedBytes, totalBytes, movedBytes / seconds, Text::size);
    }

    /** How much is done, and as far as they are known, of how much, at what rate and with how long to go. */
    static String amounts(long done, long total, double perSecond, LongFunction<String> amount) {
        boolean hasEnd = total > 0 && total >= done;
        String text =
                amount.apply(done) + (hasEnd ? " of " + amount.apply(total) + " (" + 100 * done / total + "%)" : "");
        if (perSecond <= 0) {
            return text;
        }
        long secondsLeft = (long) Math.ceil((total - done) / perSecond);
        return text + ", " + amount.apply((long) perSecond) + "/s"
                + (hasEnd ? String.format(Locale.ROOT, ", %d:%02d left", secondsLeft / 60, secondsLeft % 60) : "");
    }

    @Override
    public void close() {
        timer.close();
        terminal.clearStatus();
    }

    /** Prints the outcome of a transfer, and returns its exit code. */
    static int report(Terminal terminal, JsonOption json, String verb, Tally tally) throws IOException {
        Tally.Totals totals = tally.totals();
        json.print(
                terminal,
                totals,
                verb + " " + Text.count(totals.objects(), "object") + ", " + Text.size(totals.bytes())
                        + leftOut(totals.skipped(), totals.failed()));
        return totals.failed() > 0 ? Cli.FAILURE : Cli.SUCCESS;
    }

    static String leftOut(long skipped, long failed) {
        return (skipped > 0 ? "; " + skipped + " skipped" : "") + (failed > 0 ? "; " + failed + " FAILED" : "");
    }
}
