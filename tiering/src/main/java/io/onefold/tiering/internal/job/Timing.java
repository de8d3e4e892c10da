package io.onefold.tiering.internal.job;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;

/**
 * How jobs wait for each other. Only their progress rests on this, never the tier's safety.
 *
 * @param lease how long a job may be silent before others take it for dead
 * @param poll the pause between two looks at the manifest
 * @param patience how long a shared batch waits for sites that give no sign of life
 */
public record Timing(InstantSource clock, Duration lease, Duration poll, Duration patience) {
    public static final Timing USUAL =
            new Timing(InstantSource.system(), Duration.ofMinutes(1), Duration.ofSeconds(2), Duration.ofMinutes(5));

    public int today() {
        return dayOf(clock.instant());
    }

    public static int dayOf(Instant time) {
        return (int) LocalDate.ofInstant(time, ZoneOffset.UTC).toEpochDay();
    }
}
