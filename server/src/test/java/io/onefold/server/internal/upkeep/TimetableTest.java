package io.onefold.server.internal.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TimetableTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private final Timetable timetable = new Timetable(Duration.ofMinutes(5));

    @Test
    void workIsDueAfterItsIntervalOrWhenUrgent() {
        assertThat(timetable.isDue(START, START.plusSeconds(299), false)).isFalse();
        assertThat(timetable.isDue(START, START.plusSeconds(300), false)).isTrue();
        assertThat(timetable.isDue(START, START, true)).isTrue();
    }

    @Test
    void aClockThatWasAheadPostponesNothing() {
        assertThat(timetable.isDue(START.plus(Duration.ofDays(3650)), START, false))
                .isTrue();
    }

    @Test
    void failuresWaitLongerEachTimeUpToTheInterval() {
        assertThat(Stream.generate(() -> timetable.failed(START).toMinutes()).limit(5))
                .containsExactly(1L, 2L, 4L, 5L, 5L);
        assertThat(timetable.isDue(Instant.EPOCH, START.plusSeconds(299), true)).isFalse();
        assertThat(timetable.isDue(Instant.EPOCH, START.plusSeconds(300), false))
                .isTrue();

        timetable.succeeded(START);
        assertThat(timetable.lastSuccess()).isEqualTo(START);
        assertThat(timetable.failed(START)).hasMinutes(1);
    }
}
