package io.onefold.server.internal.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class BrakeTest {
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private final Brake brake = new Brake(() -> now);
    private int guesses;

    private void guessEachSecondFor(Duration time) {
        for (long second = 0; second < time.toSeconds(); second++) {
            now = now.plusSeconds(1);
            var unused = brake.judge(() -> ++guesses < 0);
        }
    }

    @Test
    void aDayAllowsUnderThreeHundredGuesses() {
        guessEachSecondFor(Duration.ofDays(1));

        assertThat(guesses).isBetween(280, 299);
    }

    @Test
    void theRightSecretWaitsTooAndThenReleasesTheBrake() {
        guessEachSecondFor(Duration.ofSeconds(Brake.FREE_GUESSES));
        assertThat(brake.judge(() -> true)).isEqualTo(new Brake.Verdict.TooSoon(Duration.ofSeconds(5)));

        now = now.plusSeconds(5);
        assertThat(brake.judge(() -> true)).isEqualTo(new Brake.Verdict.Judged(true));
        guessEachSecondFor(Duration.ofSeconds(Brake.FREE_GUESSES));
        assertThat(guesses).isEqualTo(2 * Brake.FREE_GUESSES);
    }
}
