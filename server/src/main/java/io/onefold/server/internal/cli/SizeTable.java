package io.onefold.server.internal.cli;

import io.onefold.server.internal.storage.Savings;
import io.onefold.server.internal.text.Text;
import java.util.Locale;

/** The table of sizes that {@code stats} and {@code estimate} print. */
final class SizeTable {
    private SizeTable() {}

    /** The rows from given down to stored bytes, with what each step saves between them. */
    static String of(long givenBytes, String givenNote, Savings saved, String storedNote) {
        long uniqueBytes = givenBytes - saved.duplicateBytes();
        long storedBytes = uniqueBytes - saved.deltaBytes() - saved.compressionBytes();
        return String.join(
                "\n",
                row("given", givenBytes, givenNote),
                saving("duplicates", saved.duplicateBytes(), givenBytes, "lists of blocks and any removed objects"),
                row("unique", uniqueBytes, "after deduplication"),
                saving("deltas", saved.deltaBytes(), givenBytes, "their own headers"),
                saving("compression", saved.compressionBytes(), givenBytes, "the index, metadata and any parity"),
                row("stored", storedBytes, storedNote + ratio(givenBytes, storedBytes)));
    }

    static String row(String label, long bytes, String note) {
        return String.format(Locale.ROOT, "%-13s %10s  %s", label, Text.size(bytes), note);
    }

    private static String saving(String step, long savedBytes, long givenBytes, String costs) {
        if (savedBytes < 0) {
            return row("  " + step, 0, "saved; " + costs + " add " + Text.size(-savedBytes));
        }
        // Removed objects' savings are still counted, and may exceed all that is given now.
        boolean isShare = savedBytes > 0 && savedBytes <= givenBytes;
        String share = isShare ? String.format(Locale.ROOT, ", %.1f%% of given", 100.0 * savedBytes / givenBytes) : "";
        return row("  " + step, savedBytes, "saved" + share);
    }

    private static String ratio(long givenBytes, long storedBytes) {
        double ratio = (double) givenBytes / Math.max(storedBytes, 1);
        return ratio < 1.05 ? "" : String.format(Locale.ROOT, ": %.1f times smaller than given", ratio);
    }
}
