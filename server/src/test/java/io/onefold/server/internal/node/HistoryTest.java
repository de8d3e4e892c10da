package io.onefold.server.internal.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final long HUGE = 999_999_999_999_999_999L;

    @TempDir
    Path store;

    private DataFolders folders() throws IOException {
        Files.writeString(store.resolve("onefold.store"), "");
        return DataFolders.of(store);
    }

    @Test
    void yearsOfSamplesStayBoundedAndAllComeBack() throws IOException {
        Instant end = START.plus(Duration.ofDays(900));
        Files.write(
                store.resolve("history"),
                LongStream.range(0, 900)
                        .mapToObj(day -> START.plus(Duration.ofDays(day)).getEpochSecond() + " " + HUGE + " " + HUGE)
                        .toList());
        List<History.Sample> kept;
        Instant now = end.plusSeconds(199 * 60);
        try (History history = new History(folders())) {
            for (int minute = 0; minute < 200; minute++) {
                history.add(end.plusSeconds(minute * 60L), HUGE, HUGE);
            }
            kept = history.until(now);
        }

        assertThat(kept).hasSize(History.MAX_SAMPLES);
        assertThat(kept)
                .filteredOn(sample -> sample.time().isAfter(now.minusSeconds(3600)))
                .hasSize(60);
        assertThat(kept)
                .filteredOn(
                        sample -> !sample.time().isBefore(end) && sample.time().isBefore(end.plusSeconds(3600)))
                .hasSize(4);
        assertThat(new History(folders()).until(now)).isEqualTo(kept);
    }

    @Test
    void aKillLosesOnlyMinutes() throws IOException {
        History history = new History(folders());
        for (int minute = 0; minute < 8; minute++) {
            history.add(START.plusSeconds(minute * 60L), minute, 0);
        }

        assertThat(new History(folders()).until(Instant.MAX)).hasSize(6);
    }

    @Test
    void damageCostsOnlyItsLinesAndAWrongClockNothing() throws IOException {
        long second = START.getEpochSecond();
        Files.writeString(store.resolve("history"), "\uFEFF" + second + " 5 4\r\n\0\0 7\n" + (second + 60) + " 600 5");
        History history = new History(folders());

        history.add(Instant.EPOCH, 1, 1);
        history.add(START.plus(Duration.ofDays(9999)), 2, 2);

        assertThat(history.until(START.plusSeconds(600)))
                .map(History.Sample::givenBytes)
                .containsExactly(1L, 5L);
    }
}
