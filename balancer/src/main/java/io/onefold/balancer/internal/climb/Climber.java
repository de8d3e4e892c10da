package io.onefold.balancer.internal.climb;

import io.onefold.balancer.internal.model.Problem;
import io.onefold.balancer.internal.model.Quotas;
import java.util.SplittableRandom;

/** Climbs the full score: every operation improves one dimension and worsens none that is more important. */
public final class Climber {
    private static final int MOST_ROUNDS = 4;
    private static final int[] THRIFTY_COSTS = {0, GroupEffect.TRANSFER + 1, Sweep.ANY_COST};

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
        int rounds = 1;
        while (climber.round() && rounds < MOST_ROUNDS) {
            rounds++;
        }
        return climber.score.layout().devices();
    }

    private boolean round() {
        boolean improved = false;
        for (Dimension dimension : Dimension.values()) {
            if (dimension == Dimension.DISTINGUISHED_PER_DEVICE) {
                improved |= settleDistinguished();
            }
            improved |= sweep(dimension, Sweep.ANY_COST, Sweep.ANY_MARGIN);
        }
        return improved;
    }

    /** Most can be evened out for nothing, by choosing which components make the transfers that are due anyway. */
    private boolean settleDistinguished() {
        boolean improved = false;
        for (int cost : THRIFTY_COSTS) {
            for (int margin = 1; margin >= 0; margin--) {
                improved |= sweep(Dimension.DISTINGUISHED_PER_DEVICE, cost, margin);
                improved |= sweep(Dimension.DISTINGUISHED_PER_SERVER, cost, margin);
            }
        }
        return improved;
    }

    private boolean sweep(Dimension dimension, int maxTransferCost, int margin) {
        return new Sweep(problem, score, random, dimension, maxTransferCost, margin).run();
    }
}
