package io.onefold.objects;

import io.onefold.objects.internal.Lifecycles;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * When a lifecycle rule moves a version's data to the cloud tier. As in S3, a term of days ends at the next midnight in UTC.
 * It is immutable.
 */
public final class Transition {
    /** The names that a transition can give, from the warmest. They say how rarely a version is expected to be read. */
    public static final List<String> STORAGE_CLASSES =
            List.of("STANDARD_IA", "INTELLIGENT_TIERING", "ONEZONE_IA", "GLACIER_IR", "GLACIER", "DEEP_ARCHIVE");

    private final String storageClass;
    private final boolean noncurrent;
    private final int days;
    private final int kept;
    private final Optional<LocalDate> date;

    private Transition(String storageClass, boolean noncurrent, int days, int kept, Optional<LocalDate> date) {
        this.storageClass = storageClass;
        this.noncurrent = noncurrent;
        this.days = days;
        this.kept = kept;
        this.date = date;
    }

    /** Moves a current object at this age, which may be 0. */
    public static Transition afterDays(int days, String storageClass) {
        return new Transition(storageClass, false, days, 0, Optional.empty());
    }

    /** Moves every current object from this day on. */
    public static Transition from(LocalDate date, String storageClass) {
        return new Transition(storageClass, false, 0, 0, Optional.of(date));
    }

    /** Moves a version this long after its successor was written, but spares each key's {@code kept} newest ones. */
    public static Transition ofNoncurrent(int days, int kept, String storageClass) {
        return new Transition(storageClass, true, days, kept, Optional.empty());
    }

    /** One of {@link #STORAGE_CLASSES}. */
    public String storageClass() {
        return storageClass;
    }

    /** Whether it came from {@link #ofNoncurrent}. */
    public boolean isOfNoncurrent() {
        return noncurrent;
    }

    /** Its term, unless it has a date. */
    public int days() {
        return days;
    }

    /** See {@link #ofNoncurrent}. */
    public int keptNoncurrent() {
        return kept;
    }

    /** See {@link #from}. */
    public Optional<LocalDate> date() {
        return date;
    }

    /** When it is due for a version that was written, or became noncurrent, at {@code start}. */
    public Instant dueAfter(Instant start) {
        return date.map(day -> day.atStartOfDay().toInstant(ZoneOffset.UTC)).orElse(Lifecycles.endOfTerm(start, days));
    }

    private List<?> values() {
        return List.of(storageClass, noncurrent, days, kept, date);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Transition that && values().equals(that.values());
    }

    @Override
    public int hashCode() {
        return values().hashCode();
    }

    @Override
    public String toString() {
        return "Transition" + values();
    }
}
