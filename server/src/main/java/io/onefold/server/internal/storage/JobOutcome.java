package io.onefold.server.internal.storage;

import static java.util.Objects.requireNonNullElse;

import io.onefold.core.DamageReport;
import io.onefold.server.internal.text.Failures;
import io.onefold.server.internal.text.Text;
import io.onefold.tiering.internal.life.Mover;
import io.onefold.tiering.internal.site.Push;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a job ended.
 *
 * @param result ok, warning or failed
 * @param notes the first of its warnings, and of the problems that it met
 */
public record JobOutcome(Instant ended, String result, String summary, List<String> notes) {
    private static final int MAX_NOTES = 20;

    static JobOutcome of(Collected report) {
        return done(
                report.warnings().isEmpty(),
                "removed " + Text.count(report.removedBlocks(), "block") + " and freed "
                        + Text.size(report.freedBytes()),
                report.warnings().stream());
    }

    static JobOutcome of(DamageReport report) {
        return done(
                report.isReadable() && report.problemCount() == report.repairedCount(),
                findings(report.checkedBytes(), report.problemCount(), report.repairedCount())
                        + (report.isReadable() ? "" : "; some data cannot be read"),
                report.problems().stream());
    }

    static JobOutcome of(Checked report) {
        return done(
                report.whole(),
                findings(requireNonNullElse(report.checkedBytes(), 0L), report.problemCount(), report.repairedCount())
                        + (report.affectedCount() == 0
                                ? ""
                                : "; " + Text.count(report.affectedCount(), "item") + " cannot be read"),
                Stream.concat(
                        report.affected().stream().map(each -> each.name() + " cannot be read"),
                        report.problems().stream()));
    }

    static JobOutcome of(Mover.Report report) {
        return done(
                report.failures().isEmpty(),
                "moved " + Text.count(report.moved(), "version") + " and uploaded " + Text.size(report.uploadedBytes()),
                report.failures().stream());
    }

    static JobOutcome of(Push.Report report) {
        return done(
                report.failures().isEmpty(),
                "pushed " + Text.count(report.files(), "file") + " and uploaded " + Text.size(report.uploadedBytes()),
                report.failures().stream());
    }

    static JobOutcome ofFailure(Throwable failure) {
        return new JobOutcome(Instant.now(), "failed", Failures.describe(failure), List.of());
    }

    private static String findings(long checkedBytes, long problems, long repaired) {
        return "checked " + Text.size(checkedBytes)
                + (problems == 0
                        ? " and met no problem"
                        : ", met " + Text.count(problems, "problem") + " and repaired " + repaired);
    }

    private static JobOutcome done(boolean isClean, String summary, Stream<String> notes) {
        return new JobOutcome(
                Instant.now(),
                isClean ? "ok" : "warning",
                summary,
                notes.limit(MAX_NOTES).toList());
    }
}
