package io.onefold.balancer.internal.climb;

import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.model.Layout;
import io.onefold.balancer.internal.model.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Improves one dimension over the pairs of devices between which a move would serve it. On a large system it tries a
 * sample. Its effort is counted in components looked at, never in time, so that the result does not vary.
 */
final class Sweep {
    static final int ANY_COST = Integer.MAX_VALUE;
    static final int ANY_MARGIN = -1;

    private static final int PAIR_EFFORT = 16_000_000;
    private static final int TRIPLE_EFFORT = 4_000_000;
    private static final int LEAST_PARTNERS = 16;
    /** Trying the operations of three shortlists costs as much as looking at this many components. */
    private static final int EFFORT_OF_COMBINING = 300;

    private static final int MOST_PASSES = 12;

    private final Problem problem;
    private final Score score;
    private final SplittableRandom random;
    private final Dimension dimension;
    private final int margin;
    private final Operations operations;
    private final int devices;
    private final List<Pair> stuck = new ArrayList<>();

    private record Pair(int from, int to) {}

    /** See {@link Counts#settles} for the margin. */
    Sweep(Problem problem, Score score, SplittableRandom random, Dimension dimension, int maxTransferCost, int margin) {
        this.problem = problem;
        this.score = score;
        this.random = random;
        this.dimension = dimension;
        this.margin = margin;
        this.operations = new Operations(score, dimension, maxTransferCost);
        this.devices = problem.hierarchy().devices();
    }

    /** Returns whether the score improved. */
    boolean run() {
        int passes = 0;
        while (passes < MOST_PASSES && (tryPairs() || tryTriples())) {
            passes++;
        }
        return passes > 0;
    }

    private boolean tryPairs() {
        stuck.clear();
        boolean improved = false;
        int patience = Math.max(LEAST_PARTNERS, PAIR_EFFORT / problem.components());
        for (int from : Layout.shuffled(devices, random)) {
            int[] partners = partnersOf(from);
            int failures = 0;
            for (int next = 0; next < partners.length && failures < patience; next++) {
                int to = partners[next];
                while (isWanted(from, to) && operations.improveBetween(from, to)) {
                    improved = true;
                }
                if (isWanted(from, to)) {
                    stuck.add(new Pair(from, to));
                    failures++;
                }
            }
        }
        return improved;
    }

    private boolean tryTriples() {
        boolean improved = false;
        int triples = Math.max(1, TRIPLE_EFFORT / (2 * problem.components() / devices + EFFORT_OF_COMBINING));
        int thirds = Math.clamp(triples / Math.max(1, stuck.size()), 1, devices);
        int[] order = Layout.shuffled(stuck.size(), random);
        for (int next = 0; next < Math.min(order.length, triples); next++) {
            Pair pair = stuck.get(order[next]);
            int[] sample = thirds == devices
                    ? Layout.shuffled(devices, random)
                    : random.ints(thirds, 0, devices).toArray();
            while (isWanted(pair.from(), pair.to()) && operations.improveThrough(pair.from(), pair.to(), sample)) {
                improved = true;
            }
        }
        return improved;
    }

    private boolean isWanted(int from, int to) {
        Counts counts = score.counts();
        return from != to
                && (dimension.dependsOnGroup() || counts.wants(dimension, from, to))
                && (margin == ANY_MARGIN || counts.settles(from, to, margin));
    }

    private int[] partnersOf(int from) {
        Layout layout = score.layout();
        IntStream slots = IntStream.range(0, layout.load(from)).map(position -> layout.slotOn(from, position));
        if (dimension == Dimension.TRANSFERS) {
            return slots.filter(slot -> problem.origin().device(slot) != from)
                    .flatMap(this::formerPlaces)
                    .distinct()
                    .toArray();
        }
        if (dimension.dependsOnGroup() && slots.noneMatch(slot -> score.isSuspect(slot, dimension))) {
            return new int[0];
        }
        int[] wanted =
                IntStream.range(0, devices).filter(to -> isWanted(from, to)).toArray();
        return Arrays.stream(Layout.shuffled(wanted.length, random))
                .map(position -> wanted[position])
                .toArray();
    }

    private IntStream formerPlaces(int slot) {
        int server = problem.origin().server(slot);
        return server == Hierarchy.NONE
                ? IntStream.empty()
                : IntStream.range(
                        problem.hierarchy().firstDevice(server),
                        problem.hierarchy().firstDevice(server + 1));
    }
}
