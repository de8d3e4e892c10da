package io.onefold.server.internal.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.server.internal.node.History;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;

class ForecastTest {
    private static final Instant NOW = Instant.parse("2030-03-01T12:00:00Z");
    private static final long GB = 1_000_000_000;

    /** Hourly, with the size as a function of the hours since the first. */
    private static Forecast after(int hours, IntToLongFunction storedBytes) {
        return Forecast.of(
                IntStream.rangeClosed(0, hours)
                        .mapToObj(hour -> new History.Sample(
                                NOW.minus(Duration.ofHours(hours - hour)), 0, storedBytes.applyAsLong(hour)))
                        .toList(),
                100 * GB,
                NOW);
    }

    @Test
    void lessThanADayTellsNothing() {
        assertThat(after(23, hour -> hour * GB)).isEqualTo(new Forecast("too-early", 100 * GB, 23 * 3600, null, null));
        assertThat(Forecast.of(List.of(), GB, NOW).outlook()).isEqualTo("too-early");
    }

    @Test
    void evenGrowthIsCarriedOn() {
        assertThat(after(24, hour -> hour * GB).fullAt()).isEqualTo(NOW.plus(Duration.ofHours(100)));
    }

    @Test
    void nightlyStepsGiveTheirAverageAndAnOldFirstLoadIsForgotten() {
        Forecast forecast = after(30 * 24, hour -> (hour > 2 ? 5000 * GB : 0) + hour / 24 * 2L * GB);

        assertThat(forecast.bytesPerDay()).isCloseTo(2 * GB, Percentage.withPercentage(3));
    }

    @Test
    void aStoreThatShrinksOrHardlyGrowsNeverFills() {
        for (long perHour : new long[] {-GB, 0, 1}) {
            Forecast forecast = after(48, hour -> 100 * GB + hour * perHour);
            assertThat(forecast.outlook()).isEqualTo("steady");
            assertThat(forecast.fullAt()).isNull();
        }
    }

    @Test
    void theRoomEndsWithTheFirstDiskToFill() {
        assertThat(Room.among(List.of(new Room.Holder(100, 2), new Room.Holder(70, 1))))
                .isEqualTo(150);
    }
}
