package io.onefold.s3.history;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The search of Wing and Gong, which remembers the dead ends, as Lowe's does. A key's state is its ETag, or "" for none. */
public final class Linearizer {
    /**
     * A call that has been answered.
     *
     * @param step the state that it leaves if it takes effect in a given one, or null if it would have been answered otherwise
     */
    public record Event(long startedNanos, long endedNanos, String description, UnaryOperator<String> step) {}

    private record Position(BitSet done, String state) {}

    private Linearizer() {}

    public static boolean accepts(List<Event> history) {
        List<Event> events = history.stream()
                .sorted(Comparator.comparingLong(Event::startedNanos))
                .toList();
        Set<Position> seen = new HashSet<>();
        Deque<Position> open = new ArrayDeque<>(List.of(new Position(new BitSet(), "")));
        while (!open.isEmpty()) {
            Position at = open.pop();
            if (at.done.cardinality() == events.size()) {
                return true;
            }
            // A call may come next only if it started before every other that is left had ended.
            long firstEnd = Long.MAX_VALUE;
            for (int i = at.done.nextClearBit(0);
                    i < events.size() && events.get(i).startedNanos <= firstEnd;
                    i = at.done.nextClearBit(i + 1)) {
                firstEnd = Math.min(firstEnd, events.get(i).endedNanos);
                String state = events.get(i).step.apply(at.state);
                BitSet done = (BitSet) at.done.clone();
                done.set(i);
                if (state != null && seen.add(new Position(done, state))) {
                    open.push(new Position(done, state));
                }
            }
        }
        return false;
    }
}
