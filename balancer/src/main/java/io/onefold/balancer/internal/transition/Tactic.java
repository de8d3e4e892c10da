package io.onefold.balancer.internal.transition;

import io.onefold.balancer.Relaxation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a search for a step may do.
 *
 * @param strict whether all gains so far are kept and each group keeps its own resilience, which is more than is promised
 * @param detours whether components may go elsewhere than to their target
 * @param unsettles whether that may leave more distinguished components off their target, to break a deadlock
 */
record Tactic(int maxMoves, boolean strict, boolean detours, boolean unsettles, Set<Relaxation> relaxed) {
    static final int MAX_UNSTABLE = 3;

    /** These waste no transfer and weaken no group, so they are used whenever they can be. */
    static final List<Tactic> DIRECT = IntStream.of(1, 2, 3, 8)
            .mapToObj(moves -> new Tactic(moves, true, false, false, Set.of()))
            .toList();

    /** For a standstill, in order. The last cannot fail: at worst its step is the whole transition. */
    static final List<Tactic> RESORTS = resorts();

    /** Whether a step may waste a transfer or break a rule. */
    boolean hasPrice() {
        return detours || !relaxed.isEmpty();
    }

    private static List<Tactic> resorts() {
        List<Tactic> resorts = new ArrayList<>();
        for (Set<Relaxation> relaxed : List.of(
                Set.<Relaxation>of(),
                Set.of(Relaxation.UNSTABLE_COMPONENTS),
                Set.of(Relaxation.UNSTABLE_DISTINGUISHED))) {
            IntStream.of(2, 8).forEach(moves -> resorts.add(new Tactic(moves, false, false, false, relaxed)));
            IntStream.of(1, 2, 3, 4, 6).forEach(moves -> resorts.add(new Tactic(moves, false, true, false, relaxed)));
            IntStream.of(2, 3).forEach(moves -> resorts.add(new Tactic(moves, false, true, true, relaxed)));
        }
        resorts.add(new Tactic(Integer.MAX_VALUE, false, false, false, Set.of(Relaxation.values())));
        return List.copyOf(resorts);
    }
}
