package io.onefold.server.internal.storage;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Maintenance;
import java.io.IOException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which long work this process is doing, whoever started it, and how the last of each kind ended. */
public final class JobBoard {
    /**
     * One kind of job. Calls that overlap count as one, since the engine has them take turns.
     *
     * @param started null, like {@code progress}, unless it is running
     * @param failures how many have ended in an error since the process started
     */
    public record State(
            @Nullable Instant started,
            Maintenance.@Nullable Progress progress,
            @Nullable JobOutcome last,
            long failures) {}

    private static final class Row {
        int calls;
        Instant started = Instant.EPOCH;
        volatile Maintenance.Progress progress = Maintenance.Progress.of("");

        @Nullable
        JobOutcome last;

        long failures;
    }

    private final Map<JobKind, Row> rows = new EnumMap<>(JobKind.class);

    JobBoard() {
        for (JobKind kind : JobKind.values()) {
            rows.put(kind, new Row());
        }
    }

    <T> T track(JobKind kind, Interruptions.Work<T> work, Function<T, JobOutcome> outcome) throws IOException {
        Row row = rowOf(kind);
        begin(row);
        T result;
        try {
            result = work.run();
        } catch (IOException | RuntimeException | Error e) {
            end(row, JobOutcome.ofFailure(e), 1);
            throw e;
        }
        end(row, outcome.apply(result), 0);
        return result;
    }

    void note(JobKind kind, Maintenance.Progress progress) {
        rowOf(kind).progress = progress;
    }

    public synchronized State state(JobKind kind) {
        Row row = rowOf(kind);
        return row.calls == 0
                ? new State(null, null, row.last, row.failures)
                : new State(row.started, row.progress, row.last, row.failures);
    }

    private Row rowOf(JobKind kind) {
        return requireNonNull(rows.get(kind));
    }

    private synchronized void begin(Row row) {
        if (row.calls++ == 0) {
            row.started = Instant.now();
            row.progress = Maintenance.Progress.of("starting");
        }
    }

    private synchronized void end(Row row, JobOutcome outcome, int failures) {
        row.calls--;
        row.last = outcome;
        row.failures += failures;
    }
}
