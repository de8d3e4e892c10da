package io.onefold.balancer.internal.climb;

import io.onefold.balancer.internal.model.Layout;
import io.onefold.balancer.internal.model.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/**
 * Improves one dimension over the pairs of devices between which a move would serve it. On a large system it tries a
 * sample. It gives up after so much fruitless effort, counted in moves weighed and never in time, so results do not vary.
 */
final class Sweep {
    private static final long LEAST_EFFORT = 300_000;
    private static final long EFFORT_PER_COMPONENT = 200;
    private static final int THRIFTY_DIVISOR = 5;
    /** The effort should last for about this many passes. */
    private static final int PASSES = 4;

    private final Score score;
    private final SplittableRandom random;
    private final Goal goal;
    private final Partners partners;
    private final Operations operations;
    private final int devices;
    private final long effort;
    private final long effortOfPair;
    private final List<Pair> stuck = new ArrayList<>();
    private long wasted;

    private record Pair(int from, int to) {}

    Sweep(Problem problem, Score score, SplittableRandom random, Goal goal) {
        this.score = score;
        this.random = random;
        this.goal = goal;
        this.partners = new Partners(problem, score, random);
        this.operations = new Operations(score, goal.dimension(), goal.maxTransferCost());
        this.devices = problem.hierarchy().devices();
        this.effort =
                (LEAST_EFFORT + EFFORT_PER_COMPONENT * problem.components()) / (goal.isThrifty() ? THRIFTY_DIVISOR : 1);
        this.effortOfPair = 2L * problem.components() / devices + 1;
    }

    /** Returns whether the score improved. */
    boolean run() {
        boolean improved = false;
        while (wasted < effort && (tryPairs() || tryTriples())) {
            improved = true;
        }
        return improved;
    }

    private boolean tryPairs() {
        stuck.clear();
        boolean improved = false;
        long patience = Math.max(1, effort / PASSES / effortOfPair / devices);
        for (int from : Layout.shuffled(devices, random)) {
            int failures = 0;
            for (int to : partners.of(from, goal.dimension())) {
                if (goal.wants(score.counts(), from, to)) {
                    boolean helped = failures < patience && repeat(from, to, () -> operations.improveBetween(from, to));
                    improved |= helped;
                    if (!helped && ++failures <= PASSES * patience) {
                        stuck.add(new Pair(from, to));
                    }
                }
            }
        }
        return improved;
    }

    /** These try relocations and swaps too, for the pairs that a sample left out. */
    private boolean tryTriples() {
        boolean improved = false;
        long stopAt = wasted + effort / 2;
        int thirds = Math.clamp(
                effort / 2 / (2 * effortOfPair + Operations.EFFORT_OF_TRIPLE) / Math.max(1, stuck.size()), 1, devices);
        int[] order = Layout.shuffled(stuck.size(), random);
        for (int next = 0; next < order.length && wasted < stopAt; next++) {
            int from = stuck.get(order[next]).from();
            int to = stuck.get(order[next]).to();
            int[] sample = thirds == devices
                    ? Layout.shuffled(devices, random)
                    : random.ints(thirds, 0, devices).toArray();
            improved |= repeat(
                    from, to, () -> operations.improveBetween(from, to) || operations.improveThrough(from, to, sample));
        }
        return improved;
    }

    private boolean repeat(int from, int to, BooleanSupplier attempt) {
        boolean improved = false;
        while (goal.wants(score.counts(), from, to)) {
            long before = score.looks();
            if (!attempt.getAsBoolean()) {
                wasted += score.looks() - before;
                break;
            }
            improved = true;
        }
        return improved;
    }
}
