package io.onefold.server.internal.storage;

/**
 * How far a job has come in its present stage.
 *
 * @param total 0 if it is not known
 * @param unit what {@code done} and {@code total} count, or empty if the stage counts nothing
 */
public record JobProgress(String stage, long done, long total, String unit) {
    static JobProgress of(String stage) {
        return new JobProgress(stage, 0, 0, "");
    }
}
