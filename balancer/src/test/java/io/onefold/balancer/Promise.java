package io.onefold.balancer;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a transition must keep: the utilization, and the failures survived at each level with each number of parities. */
record Promise(double utilization, List<Integer> survived) {
    static Promise of(Topology topology, Arrangement arrangement) {
        Assessment assessment = new Assessment(topology, arrangement);
        return new Promise(
                assessment.utilization(),
                Stream.of(Level.values())
                        .flatMap(level -> IntStream.range(1, arrangement.width())
                                .mapToObj(parity -> assessment.failuresSurvived(level, parity)))
                        .toList());
    }

    Promise orWorse(Promise other) {
        return new Promise(
                Math.min(utilization, other.utilization),
                IntStream.range(0, survived.size())
                        .mapToObj(each -> Math.min(survived.get(each), other.survived.get(each)))
                        .toList());
    }

    boolean isKeptBy(Promise other) {
        return orWorse(other).equals(this);
    }
}
