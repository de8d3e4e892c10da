package io.onefold.objects;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.Period;
import java.time.ZoneOffset;

/**
 * The retention of the new versions in a bucket that bring none of their own.
 *
 * @param period either days or years, from one day to 100 years
 */
public record DefaultRetention(RetentionMode mode, Period period) {
    private static final int MAX_YEARS = 100;
    private static final int MAX_DAYS = 36_500;

    public DefaultRetention {
        requireNonNull(mode);
        int days = period.getDays();
        int years = period.getYears();
        boolean inDays = days > 0 && days <= MAX_DAYS && years == 0;
        boolean inYears = years > 0 && years <= MAX_YEARS && days == 0;
        if (period.getMonths() != 0 || !(inDays || inYears)) {
            throw new IllegalArgumentException(
                    "a default retention is 1 to " + MAX_DAYS + " days or 1 to " + MAX_YEARS + " years");
        }
    }

    /** The retention of a version that is written at {@code time}. */
    public Retention from(Instant time) {
        return new Retention(mode, time.atOffset(ZoneOffset.UTC).plus(period).toInstant());
    }
}
