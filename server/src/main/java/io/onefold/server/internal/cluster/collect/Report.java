package io.onefold.server.internal.cluster.collect;

import io.onefold.core.DamageReport;
import java.util.List;
import java.util.stream.Stream;

/** What a check has met on one node, or on all. */
public record Report(long checkedBytes, long problemCount, long repairedCount, List<String> problems) {
    public static final Report NONE = checked(0);

    public static Report checked(long bytes) {
        return new Report(bytes, 0, 0, List.of());
    }

    public static Report problem(String description, boolean repaired) {
        return new Report(0, 1, repaired ? 1 : 0, List.of(repaired ? description + " (repaired)" : description));
    }

    public Report plus(Report other) {
        return new Report(
                checkedBytes + other.checkedBytes,
                problemCount + other.problemCount,
                repairedCount + other.repairedCount,
                other.problems.isEmpty()
                        ? problems
                        : Stream.concat(problems.stream(), other.problems.stream())
                                .limit(DamageReport.MAX_LISTED)
                                .toList());
    }
}
