package io.onefold.server.internal.cluster.sim;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** All the requests for one name, which must fit one order that keeps to real time. A value is a digest, or empty for none. */
final class History {
    private static final long NEVER = Long.MAX_VALUE;

    /** A request that never {@linkplain #end ends} may take effect at any later time, or not at all. */
    final class Call {
        private final long began = ++moments;
        private long ended = NEVER;
        private String description;
        private Predicate<String> needs;
        private String leaves;

        /** It has taken effect, as it was described. */
        void end() {
            ended = ++moments;
            if (!fits(new BitSet(), "", new HashSet<>())) {
                throw new AssertionError("no order explains the requests for " + name + ":" + History.this);
            }
        }

        /** It has changed nothing, and seen a value for which the test holds. */
        void saw(String what, Predicate<String> test) {
            description += " saw " + what;
            needs = test;
            leaves = null;
            end();
        }

        void saw(String value) {
            saw(value.isEmpty() ? "nothing" : value, value::equals);
        }
    }

    private final String name;
    private final List<Call> calls = new ArrayList<>();
    private long moments;

    History(String name) {
        this.name = name;
    }

    Call read(String description) {
        return write(description, value -> true, null);
    }

    Call write(String description, Predicate<String> needs, String leaves) {
        Call call = new Call();
        call.description = description;
        call.needs = needs;
        call.leaves = leaves;
        calls.add(call);
        return call;
    }

    /** Whether the other calls can follow those that are {@code placed}. */
    private boolean fits(BitSet placed, String value, Set<List<Object>> tried) {
        long firstEnd = NEVER;
        for (int i = placed.nextClearBit(0); i < calls.size(); i = placed.nextClearBit(i + 1)) {
            firstEnd = Math.min(firstEnd, calls.get(i).ended);
        }
        if (firstEnd == NEVER || !tried.add(List.of(placed, value))) {
            return firstEnd == NEVER;
        }
        // Those that have ended go first, since the others seldom need a place.
        for (boolean hasEnded : List.of(true, false)) {
            for (int i = placed.nextClearBit(0); i < calls.size(); i = placed.nextClearBit(i + 1)) {
                Call call = calls.get(i);
                String next = call.leaves == null ? value : call.leaves;
                if (call.began < firstEnd
                        && (hasEnded ? call.ended != NEVER : call.ended == NEVER && !next.equals(value))
                        && call.needs.test(value)) {
                    BitSet more = (BitSet) placed.clone();
                    more.set(i);
                    if (fits(more, next, tried)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    @Override
    public String toString() {
        return calls.stream()
                .map(call -> "\n  " + call.began + " to " + (call.ended == NEVER ? "?" : call.ended) + ": "
                        + call.description + (call.leaves == null ? "" : " leaves '" + call.leaves + "'"))
                .collect(Collectors.joining());
    }
}
