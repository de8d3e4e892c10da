package io.onefold.balancer.internal.climb;

import io.onefold.balancer.internal.model.Problem;
import io.onefold.balancer.internal.model.Quotas;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Climbs the full score: every operation improves one dimension and worsens none that is more important. */
public final class Climber {
    private static final int MOST_ROUNDS = 4;
    /** Later rounds gain little, so none starts after this many moves have been weighed. */
    private static final long EFFORT_FOR_ANOTHER_ROUND = 40_000_000;

    private final Problem problem;
    private final Score score;
    private final SplittableRandom random = new SplittableRandom(Problem.SEED);

    private Climber(Problem problem, int[] start) {
        this.problem = problem;
        this.score = new Score(problem, Quotas.atBestSize(problem), start, random);
    }

    /** Takes and returns each slot's device. */
    public static int[] improve(Problem problem, int[] start) {
        Climber climber = new Climber(problem, start);
        List<Goal> plain = Arrays.stream(Dimension.values()).map(Goal::of).toList();
        List<Goal> first = new ArrayList<>(plain);
        first.addAll(Dimension.DISTINGUISHED_PER_DEVICE.place(), Goal.thrifty());
        boolean improved = climber.round(first);
        for (int round = 1;
                improved && round < MOST_ROUNDS && climber.score.looks() < EFFORT_FOR_ANOTHER_ROUND;
                round++) {
            improved = climber.round(plain);
        }
        return climber.score.layout().devices();
    }

    private boolean round(List<Goal> goals) {
        boolean improved = false;
        for (Goal goal : goals) {
            improved |= new Sweep(problem, score, random, goal).run();
        }
        return improved;
    }
}
