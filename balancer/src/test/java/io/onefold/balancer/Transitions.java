package io.onefold.balancer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Runs transitions as a cluster would, and checks the guide's promises after each event. */
final class Transitions {
    private final Topology topology;
    private final TransitionGuide guide;
    private final SplittableRandom random;
    private final String description;
    private final List<Step> underWay = new ArrayList<>();
    private Promise promise;

    final List<Step> done = new ArrayList<>();
    Arrangement present;

    Transitions(Topology topology, Arrangement start, int movesPerDevice, long seed) {
        this.topology = topology;
        this.guide = new TransitionGuide(topology, movesPerDevice).startedAt(start);
        this.random = new SplittableRandom(seed);
        this.description = "seed " + seed + " from " + start + " on " + topology;
        this.present = start;
        this.promise = Promise.of(topology, start);
    }

    Transitions reach(Arrangement target) {
        advance(target, 20 * present.groups() * present.width());
        assertThat(present).as(description).isEqualTo(target);
        return this;
    }

    /** Steps finish in a random order, and some are abandoned. */
    void advance(Arrangement target, int events) {
        promise = promise.orWorse(Promise.of(topology, target));
        for (int event = 0; event < events; event++) {
            underWay.addAll(guide.next(present, target, underWay));
            if (underWay.isEmpty()) {
                return;
            }
            checkStability(target);
            Step step = underWay.remove(random.nextInt(underWay.size()));
            if (random.nextInt(20) > 0) {
                present = present.with(step.moves());
                done.add(step);
                require(promise.isKeptBy(Promise.of(topology, present)), "capacity or resilience", target);
            }
        }
    }

    int moves() {
        return done.stream().mapToInt(step -> step.moves().size()).sum();
    }

    List<Relaxation> relaxed() {
        return done.stream().flatMap(step -> step.relaxed().stream()).distinct().toList();
    }

    private void checkStability(Arrangement target) {
        int[] unstable = new int[present.groups()];
        int[] distinguished = new int[present.groups()];
        for (Step step : underWay) {
            for (Move move : step.moves()) {
                unstable[move.group()]++;
                distinguished[move.group()] += move.index() < 3 ? 1 : 0;
            }
        }
        for (Step step : underWay) {
            boolean many = step.moves().stream().anyMatch(move -> unstable[move.group()] > 3);
            boolean manyDistinguished = step.moves().stream().anyMatch(move -> distinguished[move.group()] > 1);
            require(many == step.relaxed().contains(Relaxation.UNSTABLE_COMPONENTS), "stability", target);
            require(
                    manyDistinguished == step.relaxed().contains(Relaxation.UNSTABLE_DISTINGUISHED),
                    "distinguished",
                    target);
        }
    }

    private void require(boolean holds, String rule, Arrangement target) {
        if (!holds) {
            throw new AssertionError(
                    rule + " at " + present + " with " + underWay + " towards " + target + ", " + description);
        }
    }
}
