package io.onefold.server.internal.cli;

import io.onefold.core.Maintenance;
import io.onefold.server.internal.text.Text;
import io.onefold.server.internal.transfer.Tally;
import java.io.IOException;
import java.util.Locale;

/** How far some work is, and what came of a transfer, in words. */
final class ProgressText {
    private ProgressText() {}

    /** How much is done, and as far as they are known, of how much, at what rate and with how long to go. */
    static String of(Maintenance.Progress now, double perSecond) {
        String stage = Text.printable(now.stage());
        if (now.unit().isEmpty()) {
            return stage + " ...";
        }
        boolean hasEnd = now.total() > 0 && now.total() >= now.done();
        boolean isCount = hasEnd && !now.unit().equals("bytes");
        return stage + ": " + (isCount ? String.format(Locale.ROOT, "%,d", now.done()) : amount(now.done(), now.unit()))
                + (hasEnd
                        ? " of " + amount(now.total(), now.unit()) + " (" + 100 * now.done() / now.total() + "%)"
                        : "")
                + (perSecond >= 2 ? ", " + amount((long) perSecond, now.unit()) + "/s" : "")
                + (hasEnd && perSecond > 0
                        ? ", " + time((long) Math.ceil((now.total() - now.done()) / perSecond)) + " left"
                        : "");
    }

    private static String amount(long count, String unit) {
        return unit.equals("bytes") ? Text.size(count) : String.format(Locale.ROOT, "%,d %s", count, unit);
    }

    private static String time(long seconds) {
        return seconds < 3600
                ? String.format(Locale.ROOT, "%d:%02d", seconds / 60, seconds % 60)
                : String.format(Locale.ROOT, "%d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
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
