package io.onefold.core;

import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Looks after a store, beside its reads and writes. Each call blocks until it is done. Interrupting its thread ends it
 * with an {@link IOException} and loses nothing. Only Onefold implements this interface.
 */
public interface Maintenance {
    /**
     * How far a call has come in its present stage.
     *
     * @param stage words for people, such as "checking packs"
     * @param total an estimate that {@code done} does not pass, or 0 if there is none
     * @param unit what the two count, such as "bytes" or "blocks"; empty if the stage counts nothing
     */
    record Progress(String stage, long done, long total, String unit) {
        public Progress {
            total = total == 0 ? 0 : Math.max(done, total);
        }

        /** A stage that counts nothing. */
        public static Progress of(String stage) {
            return new Progress(stage, 0, 0, "");
        }
    }

    /** The same, but telling {@code watcher} of each step. That may be on any thread, and the work waits for it. */
    Maintenance watched(Consumer<Progress> watcher);

    /** The same, but working only for {@code share} of the time, above 0 and up to 1, while no call at full speed is under way. */
    Maintenance throttled(double share);

    /** Like {@link #collect(Duration)}, with a patience of 30 seconds. */
    default CollectionReport collect() throws IOException {
        return collect(Duration.ofSeconds(30));
    }

    /**
     * Frees the room of what no root and no open session reaches.
     *
     * @param patience how long to wait for the sessions that are open now, before they {@linkplain Session#renew expire}
     * @throws CorruptDataException if damage hides what some root reaches; nothing is deleted then
     */
    CollectionReport collect(Duration patience) throws IOException;

    /** Reads everything, and checks fragments, checksums, fingerprints and that all that the roots reach is there. */
    DamageReport verify() throws IOException;

    /** Verifies, and rebuilds what it can on the store's own folders. It takes back one that failed and works again. */
    DamageReport scrub() throws IOException;

    /**
     * Scrubs, after putting the missing or empty folders that the store was opened with in the place of the lost
     * ones. What an interrupted repair has rebuilt stays.
     */
    DamageReport repair() throws IOException;

    /** Wraps the master key of an encrypted store with another secret. All its folders must be there. */
    void changeSecret(Secret secret) throws IOException;
}
