package io.onefold.balancer.internal.climb;

import java.util.Arrays;

/** Tries the operations that carry a component from one device to another for a purpose, and applies the best. */
final class Operations {
    /** About how many moves are weighed in combining the shortlists of three devices. */
    static final int EFFORT_OF_TRIPLE = 200;

    private static final long[] NO_CHANGE = new long[Dimension.COUNT];

    private final Score score;
    private final Dimension purpose;
    private final int maxTransferCost;
    private int[] best = {};
    private long[] bestChange = NO_CHANGE;

    Operations(Score score, Dimension purpose, int maxTransferCost) {
        this.score = score;
        this.purpose = purpose;
        this.maxTransferCost = maxTransferCost;
    }

    /** Relocations and swaps. Returns whether the score improved. */
    boolean improveBetween(int from, int to) {
        Shortlist leaders = new Shortlist(score, from, to, purpose);
        if (leaders.movers().length == 0) {
            return false;
        }
        Shortlist returning = new Shortlist(score, to, from, null);
        offer(leaders.exchange());
        offer(leaders.exchangeWith(returning));
        for (int leader : leaders.movers()) {
            offer(leader, to);
            for (int other : score.withFellows(returning.movers(), leader, to)) {
                offer(leader, to, other, from);
            }
        }
        return applyBest();
    }

    /** Pushes and three-cycles with one of the {@code thirds}, the first that helps. Returns whether one did. */
    boolean improveThrough(int from, int to, int[] thirds) {
        int[] leaders = new Shortlist(score, from, to, purpose).movers();
        if (leaders.length == 0) {
            return false;
        }
        int[] returning = new Shortlist(score, to, from, null).movers();
        for (int third : thirds) {
            if (third != from && third != to) {
                offerBeyond(from, to, third, leaders);
                if (!purpose.dependsOnGroup()) {
                    offerByWayOf(from, to, third, returning);
                }
                if (applyBest()) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The leader goes straight to its place, and the third device makes room for it or fills its gap. */
    private void offerBeyond(int from, int to, int third, int[] leaders) {
        int[] onward = new Shortlist(score, to, third, null).movers();
        int[] closing = new Shortlist(score, third, from, null).movers();
        for (int leader : leaders) {
            for (int last : closing) {
                offer(last, from, leader, to);
            }
            for (int second : score.withFellows(onward, leader, to)) {
                offer(leader, to, second, third);
                for (int last : score.withFellows(closing, second, third)) {
                    offer(leader, to, second, third, last, from);
                }
            }
        }
    }

    /** Only the counts matter, so one component may go to the third device and another go on from there. */
    private void offerByWayOf(int from, int to, int third, int[] returning) {
        Shortlist first = new Shortlist(score, from, third, purpose);
        Shortlist second = new Shortlist(score, third, to, purpose);
        for (int leader : first.movers()) {
            for (int follower : second.movers()) {
                offer(leader, third, follower, to);
                for (int last : score.withFellows(returning, follower, to)) {
                    offer(leader, third, follower, to, last, from);
                }
            }
        }
        offer(first.exchangeWith(second));
    }

    private void offer(int... operation) {
        long[] change = score.changeBy(operation);
        if (change[Dimension.TRANSFERS.place()] <= maxTransferCost && Arrays.compare(change, bestChange) < 0) {
            best = operation;
            bestChange = change;
        }
    }

    private boolean applyBest() {
        boolean found = best.length > 0;
        score.apply(best);
        best = new int[0];
        bestChange = NO_CHANGE;
        return found;
    }
}
