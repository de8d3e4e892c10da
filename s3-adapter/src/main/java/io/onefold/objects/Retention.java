package io.onefold.objects;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Keeps a version from being removed before {@code until}, which is kept to the millisecond. */
public record Retention(RetentionMode mode, Instant until) {
    public Retention {
        requireNonNull(mode);
        until = until.truncatedTo(ChronoUnit.MILLIS);
    }
}
