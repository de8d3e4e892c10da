package io.onefold.server.internal.cli;

import io.onefold.core.parity.ParityReport;
import io.onefold.core.parity.ParityReport.Finding;
import io.onefold.core.parity.ParityReport.Range;
import io.onefold.core.parity.ParityReport.State;
import io.onefold.core.parity.ParityStats;
import io.onefold.server.internal.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** What the parity commands print. */
final class ParityText {
    private static final int RANGES_SHOWN = 5;

    record FileJson(
            String path,
            String state,
            boolean differs,
            long badBlocks,
            List<Range> bad,
            long lostBlocks,
            List<Range> lost,
            boolean repaired) {}

    record ReportJson(int files, boolean whole, List<FileJson> findings) {}

    private ParityText() {}

    static String of(ParityStats stats, ErasureCode code) {
        return String.format(
                Locale.ROOT,
                "protected %s, %s, with %s of parity and %d maps of %s\n%.1f%% of the blocks are zeros or duplicates, and were not coded\n"
                        + "it survives the loss of any %s, %s",
                Text.count(stats.files(), "file"),
                Text.size(stats.inputBytes()),
                Text.size(stats.parityBytes()),
                code.parity() + 1,
                Text.size(stats.mapBytes()),
                100.0 * stats.redundantBlocks() / Math.max(1, stats.blocks()),
                Text.count(code.parity(), "sub-file"),
                stats.wholeFilesSurvived() > 0
                        ? "or of any " + Text.count(stats.wholeFilesSurvived(), "whole file")
                        : "but perhaps not of a whole file; --survive-files 1 would");
    }

    static ReportJson json(ParityReport report) {
        return new ReportJson(
                report.files(),
                report.isWhole(),
                report.findings().stream()
                        .map(found -> new FileJson(
                                found.path().toString(),
                                nameOf(found.state()),
                                found.differs(),
                                found.badBlocks(),
                                found.bad(),
                                found.lostBlocks(),
                                found.lost(),
                                found.repaired()))
                        .toList());
    }

    static String of(ParityReport report) {
        long repaired = report.findings().stream().filter(Finding::repaired).count();
        long left = report.findings().stream()
                .filter(found -> found.differs() && !found.repaired())
                .count();
        return report.findings().stream().map(found -> line(found) + "\n").collect(Collectors.joining())
                + "checked " + Text.count(report.files(), "file") + " and their parity: "
                + (repaired > 0 ? repaired + " repaired, " : "")
                + (left > 0 ? left + " not whole" : repaired > 0 ? "all whole" : "no damage");
    }

    private static String line(Finding found) {
        String what = found.state() == State.MISSING
                ? ""
                : found.badBlocks() > 0
                        ? ", " + blocks(found.badBlocks(), found.bad())
                        : found.differs() ? ", in its size" : ", in its time alone";
        String outlook = found.repaired()
                ? "; repaired"
                : found.lostBlocks() > 0 ? "; CANNOT BE REBUILT: " + blocks(found.lostBlocks(), found.lost()) : "";
        return Text.printable(found.path().toString()) + ": " + nameOf(found.state()) + what + outlook;
    }

    private static String blocks(long count, List<Range> ranges) {
        return Text.count(count, "block") + " at bytes "
                + ranges.stream()
                        .limit(RANGES_SHOWN)
                        .map(range -> range.offset() + "-" + (range.offset() + range.length() - 1))
                        .collect(Collectors.joining(", "))
                + (ranges.size() > RANGES_SHOWN ? " and more" : "");
    }

    private static String nameOf(State state) {
        return state.name().toLowerCase(Locale.ROOT);
    }

    /** What to do about whatever is not whole. */
    static List<String> advice(ParityReport report, boolean afterRepair, boolean restoresEdited) {
        List<Finding> left = report.findings().stream()
                .filter(found -> found.differs() && !found.repaired())
                .toList();
        List<String> advice = new ArrayList<>();
        List<Finding> lost =
                left.stream().filter(found -> found.lostBlocks() > 0).toList();
        boolean isBlocked = lost.stream().anyMatch(found -> restoresEdited || found.state() != State.EDITED);
        if (isBlocked) {
            boolean changed = report.findings().stream().anyMatch(Finding::repaired);
            advice.add(
                    "some blocks have no copy and too little parity left"
                            + (afterRepair && !changed ? ", so nothing was changed" : "")
                            + "; bring back any missing file, give --base if the files have moved, or name the files that can be rebuilt after DIR in 'parity repair'");
        } else if (!afterRepair && left.stream().anyMatch(found -> found.state() != State.EDITED)) {
            advice.add((lost.isEmpty() ? "all of it" : "the protected files that are not edited")
                    + " can be rebuilt: run 'onefold parity repair'");
        }
        if (!restoresEdited && left.stream().anyMatch(found -> found.state() == State.EDITED)) {
            advice.add("an edited file is left as it is, and weakens the others' protection; create a new set"
                    + (lost.stream().anyMatch(found -> found.state() == State.EDITED)
                            ? ", since it has changed too much to be rolled back"
                            : ", or roll it back with 'parity repair --restore-edited'"));
        }
        return advice;
    }
}
