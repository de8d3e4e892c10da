package io.onefold.core.sim;

import java.util.List;
import java.util.random.RandomGenerator;

/** Random choices. */
public final class Chance {
    private Chance() {}

    public static boolean oneIn(RandomGenerator random, int times) {
        return random.nextInt(times) == 0;
    }

    /** From 1 to {@code most}, with each order of magnitude as likely as another. */
    public static int upTo(RandomGenerator random, int most) {
        return (int) Math.pow(most + 1, random.nextDouble());
    }

    public static <T> T among(RandomGenerator random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
