package io.onefold.balancer.internal.climb;

import io.onefold.balancer.RackPolicy;
import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.model.Layout;
import io.onefold.balancer.internal.model.Problem;
import java.util.Arrays;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The devices to which a move from a given one might serve a dimension, in the order to try them. */
final class Partners {
    private final Problem problem;
    private final Hierarchy hierarchy;
    private final Score score;
    private final SplittableRandom random;

    Partners(Problem problem, Score score, SplittableRandom random) {
        this.problem = problem;
        this.hierarchy = problem.hierarchy();
        this.score = score;
        this.random = random;
    }

    int[] of(int from, Dimension dimension) {
        int[] found = candidates(from, dimension).filter(to -> to != from).toArray();
        int[] shuffled = Arrays.stream(Layout.shuffled(found.length, random))
                .map(position -> found[position])
                .toArray();
        if (problem.racks() != RackPolicy.TOGETHER) {
            return shuffled;
        }
        // Few components are free to leave their rack.
        return IntStream.concat(
                        Arrays.stream(shuffled).filter(to -> hierarchy.rackOf(to) == hierarchy.rackOf(from)),
                        Arrays.stream(shuffled).filter(to -> hierarchy.rackOf(to) != hierarchy.rackOf(from)))
                .toArray();
    }

    private IntStream candidates(int from, Dimension dimension) {
        IntStream all = IntStream.range(0, hierarchy.devices());
        if (!dimension.dependsOnGroup()) {
            return all.filter(to -> score.counts().wants(dimension, from, to));
        }
        Layout layout = score.layout();
        IntStream suspects = IntStream.range(0, layout.load(from))
                .map(position -> layout.slotOn(from, position))
                .filter(slot -> score.isSuspect(slot, dimension));
        if (dimension == Dimension.TRANSFERS) {
            return suspects.flatMap(this::formerPlaces).distinct();
        }
        if (dimension == Dimension.RACKS && problem.racks() == RackPolicy.TOGETHER) {
            Set<Integer> racks = suspects.flatMap(score::strongerRacks).boxed().collect(Collectors.toSet());
            return all.filter(to -> racks.contains(hierarchy.rackOf(to)));
        }
        return suspects.findAny().isPresent() ? all : IntStream.empty();
    }

    private IntStream formerPlaces(int slot) {
        int server = problem.origin().server(slot);
        int device = problem.origin().device(slot);
        if (server == Hierarchy.NONE) {
            return IntStream.empty();
        }
        if (server == hierarchy.serverOf(score.layout().deviceOf(slot))) {
            return device == Hierarchy.NONE ? IntStream.empty() : IntStream.of(device);
        }
        return IntStream.range(hierarchy.firstDevice(server), hierarchy.firstDevice(server + 1));
    }
}
