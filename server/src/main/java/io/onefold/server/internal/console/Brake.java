package io.onefold.server.internal.console;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.BooleanSupplier;

/** Slows the guessing of a secret. It counts for all callers together, since a guesser may have many addresses. */
public final class Brake {
    static final int FREE_GUESSES = 5;
    static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    /** What came of a guess. */
    public sealed interface Verdict {
        /** It was looked at. */
        record Judged(boolean isRight) implements Verdict {}

        /** It was not. */
        record TooSoon(Duration patience) implements Verdict {}
    }

    private final InstantSource clock;
    private int misses;
    private Instant lastMiss = Instant.EPOCH;

    public Brake(InstantSource clock) {
        this.clock = clock;
    }

    public synchronized Verdict judge(BooleanSupplier guess) {
        Instant now = clock.instant();
        // Measured either way, so that a clock that is set back locks nobody out.
        Duration left = penalty().minus(Duration.between(lastMiss, now).abs());
        if (left.isPositive()) {
            return new Verdict.TooSoon(left);
        }
        boolean isRight = guess.getAsBoolean();
        misses = isRight ? 0 : misses + 1;
        lastMiss = now;
        return new Verdict.Judged(isRight);
    }

    private Duration penalty() {
        return misses < FREE_GUESSES
                ? Duration.ZERO
                : Duration.ofSeconds(Math.min(5L << Math.min(misses - FREE_GUESSES, 10), LONGEST_WAIT.toSeconds()));
    }
}
