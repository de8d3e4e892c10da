package io.onefold.tiering.internal.format;

import io.onefold.core.FormatTooNewException;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * A job that is under way. Only its holder can change or end it, so one that stalls and is replaced cannot commit.
 *
 * @param number in the names of what it has written so far
 * @param holder a newer number, once it has begun to commit or has been taken over
 * @param lane the same for a job that was interrupted and the one that resumes it
 * @param isQueued whether it waits for its turn to commit, or has that. The lowest holder is first
 * @param untilMillis when others may take it for dead. A wrong clock only wastes work
 */
public record Job(
        int number, int holder, Kind kind, String lane, boolean isPlanned, boolean isQueued, long untilMillis) {
    static final Coding<Job> CODING = new Coding<>(
            (job, sink) -> sink.varint(job.number)
                    .varint(job.holder)
                    .u8(job.kind.letter)
                    .text(job.lane)
                    .u8(job.isPlanned ? 1 : 0)
                    .u8(job.isQueued ? 1 : 0)
                    .varint(job.untilMillis),
            source -> new Job(
                    source.varint(Ids.MAX_JOB),
                    source.varint(Ids.MAX_JOB),
                    Kind.of(source.u8()),
                    source.text(),
                    source.u8() == 1,
                    source.u8() == 1,
                    source.varint()));

    public enum Kind {
        /** One site's batch, or its tombstones. Any number run at once. */
        OWN_BATCH('O'),
        /** A batch of all that has been offered. One runs at a time. */
        SHARED_BATCH('S'),
        /** It runs alone. */
        COLLECTION('C');

        private final char letter;

        Kind(char letter) {
            this.letter = letter;
        }

        static Kind of(int letter) throws FormatTooNewException {
            return Stream.of(values())
                    .filter(kind -> kind.letter == letter)
                    .findAny()
                    .orElseThrow(() ->
                            new FormatTooNewException("a newer Onefold is at work on the tier: upgrade this one"));
        }

        public boolean excludes(Kind other) {
            return this == COLLECTION || other == COLLECTION || (this == SHARED_BATCH && other == SHARED_BATCH);
        }
    }

    /** A lease that ends far ahead comes from a wrong clock, and waiting for it could take years. */
    public boolean hasLapsed(long nowMillis) {
        return untilMillis <= nowMillis
                || untilMillis > nowMillis + Duration.ofDays(1).toMillis();
    }

    public Job heldBy(int next) {
        return new Job(number, next, kind, lane, isPlanned, false, untilMillis);
    }

    public Job planned() {
        return new Job(number, holder, kind, lane, true, isQueued, untilMillis);
    }

    public Job queued() {
        return new Job(number, holder, kind, lane, isPlanned, true, untilMillis);
    }

    public Job until(long millis) {
        return new Job(number, holder, kind, lane, isPlanned, isQueued, millis);
    }
}
