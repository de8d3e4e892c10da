package io.onefold.server.internal.cluster.sim;

import io.onefold.core.sim.Chance;
import java.util.HashMap;
import java.util.Map;
import java.util.random.RandomGenerator;

/** How long things take, and which messages go astray. A few kinds of step are slow at a time, which opens their races wide. */
final class Weather {
    private static final int MAX_STALL_MICROS = 3_000_000;

    private final RandomGenerator random;
    private final Map<String, Boolean> sluggish = new HashMap<>();
    private boolean isFair = true;
    private int stallOneIn;
    private int strayOneIn;
    private boolean logLags;

    Weather(RandomGenerator random) {
        this.random = random;
    }

    void change() {
        isFair = false;
        sluggish.clear();
        logLags = random.nextBoolean();
        stallOneIn = 100 << random.nextInt(6);
    }

    /** Loses one message in so many, and repeats as many. Zero ends that. */
    void storm(int oneIn) {
        strayOneIn = oneIn;
    }

    void clear() {
        isFair = true;
        strayOneIn = 0;
    }

    boolean strays() {
        return strayOneIn > 0 && Chance.oneIn(random, strayOneIn);
    }

    /** What a step that usually takes no time takes now, in nanoseconds. */
    long stall(String kind) {
        boolean stalls = !isFair
                && Chance.oneIn(
                        random, sluggish.computeIfAbsent(kind, unused -> Chance.oneIn(random, 8)) ? 4 : stallOneIn);
        return stalls ? 1000L * Chance.upTo(random, MAX_STALL_MICROS) : 0;
    }

    long latency(String kind) {
        return random.nextInt(50_000, 300_000) + stall(kind);
    }

    /** Whether a node hears of a new map, or the log of a commit, only after much else has happened. */
    boolean lags() {
        return !isFair && logLags && Chance.oneIn(random, 4);
    }

    /** Often past the sender's deadline. */
    long lateness() {
        return 1_000_000L * Chance.upTo(random, 30_000);
    }
}
