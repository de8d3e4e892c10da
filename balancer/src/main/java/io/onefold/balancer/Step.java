package io.onefold.balancer;

import java.util.List;

/**
 * Moves that take effect together: copy them all, then switch them at once with {@link Arrangement#with}. Most steps
 * are one move. Different steps are independent, and may finish or be abandoned in any order.
 *
 * @param relaxed the rules that this step breaks, normally none
 */
public record Step(List<Move> moves, List<Relaxation> relaxed) {
    /** Copies both lists. */
    public Step {
        moves = List.copyOf(moves);
        relaxed = List.copyOf(relaxed);
    }

    /** A step that breaks no rule, as when one that is under way is read back. */
    public Step(List<Move> moves) {
        this(moves, List.of());
    }
}
