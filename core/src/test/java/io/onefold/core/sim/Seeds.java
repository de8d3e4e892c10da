package io.onefold.core.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongFunction;

/** The seeds from {@code onefold.sim.first} on, as many as {@code onefold.sim.seeds} says. */
public final class Seeds {
    public static final long FIRST = Long.getLong("onefold.sim.first", 0);

    private Seeds() {}

    /** Runs them all. Unless they are fewer than usual, each of the events must have come up. */
    public static void sweep(int usualCount, LongFunction<Journal> simulation, String... events) {
        int count = Integer.getInteger("onefold.sim.seeds", usualCount);
        Set<String> met = new TreeSet<>();
        for (long seed = FIRST; seed < FIRST + count; seed++) {
            met.addAll(simulation.apply(seed).counts().keySet());
        }
        if (count >= usualCount) {
            assertThat(met).as("what the seeds came across").contains(events);
        }
    }
}
