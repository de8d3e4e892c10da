package io.onefold.balancer.internal.transition;

import io.onefold.balancer.Relaxation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a search for a step may do.
 *
 * @param ownBounds whether each group keeps its own resilience, and not just that of the worst group
 * @param detours whether components may go elsewhere than to their target
 */
record Tactic(int maxMoves, boolean ownBounds, boolean detours, Set<Relaxation> relaxed) {
    static final int MAX_UNSTABLE = 3;

    /** These waste no transfer and weaken no group, so they are used whenever they can be. */
    static final List<Tactic> DIRECT = IntStream.of(1, 2, 3, 8)
            .mapToObj(moves -> new Tactic(moves, true, false, Set.of()))
            .toList();

    /** For a standstill, in order. The last cannot fail: at worst its step is the whole transition. */
    static final List<Tactic> RESORTS = resorts();

    private static List<Tactic> resorts() {
        List<Tactic> resorts = new ArrayList<>();
        for (Set<Relaxation> relaxed : List.of(
                Set.<Relaxation>of(),
                Set.of(Relaxation.UNSTABLE_COMPONENTS),
                Set.of(Relaxation.UNSTABLE_DISTINGUISHED))) {
            IntStream.of(2, 8).forEach(moves -> resorts.add(new Tactic(moves, false, false, relaxed)));
            IntStream.of(1, 2, 3, 4, 6).forEach(moves -> resorts.add(new Tactic(moves, false, true, relaxed)));
        }
        resorts.add(new Tactic(Integer.MAX_VALUE, false, false, Set.of(Relaxation.values())));
        return List.copyOf(resorts);
    }
}
