package io.onefold.balancer.internal.climb;

import io.onefold.balancer.internal.model.Hierarchy;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The few components of one device that are best to move to another. An operation's effect is nearly the sum of its
 * moves' effects, so combining shortlists finds what combining all components would.
 */
final class Shortlist {
    private static final int PER_KIND = 2;
    private static final int PLAIN = 0;
    private static final int DISTINGUISHED = PER_KIND;

    private final int[] slots = new int[2 * PER_KIND];
    private final long[] ranks = new long[2 * PER_KIND];
    private final int[] movers;
    private int[] exchange = {};
    private int exchangeCost = Integer.MAX_VALUE;

    /** With a {@code purpose}, lists only moves that serve that dimension. */
    Shortlist(Score score, int from, int to, @Nullable Dimension purpose) {
        Arrays.fill(slots, Hierarchy.NONE);
        Arrays.fill(ranks, Long.MAX_VALUE);
        boolean mustGain = purpose != null && purpose.dependsOnGroup();
        boolean onlyDistinguished = purpose != null && purpose.countsDistinguished();
        for (int position = 0; position < score.layout().load(from); position++) {
            int slot = score.layout().slotOn(from, position);
            boolean distinguished = score.isDistinguished(slot);
            if (onlyDistinguished && !distinguished) {
                continue;
            }
            GroupEffect effect = score.effectOf(slot, to);
            if (purpose != null && mustGain && effect.on(purpose) >= 0) {
                continue;
            }
            offer(distinguished ? DISTINGUISHED : PLAIN, slot, effect.rank());
            int other = effect.counterpart();
            if (distinguished && other != Hierarchy.NONE) {
                int cost = effect.on(Dimension.DISTINGUISHED_SHARING) * 8 * GroupEffect.TRANSFER
                        + effect.on(Dimension.TRANSFERS)
                        + effect.transferCost(other, from)
                        - effect.transferCost(other, to);
                if (cost < exchangeCost) {
                    exchangeCost = cost;
                    exchange = new int[] {slot, to, other, from};
                }
            }
        }
        movers = Arrays.stream(slots).filter(slot -> slot != Hierarchy.NONE).toArray();
    }

    private void offer(int kind, int slot, long rank) {
        for (int place = kind + PER_KIND - 1; place >= kind && rank < ranks[place]; place--) {
            if (place + 1 < kind + PER_KIND) {
                slots[place + 1] = slots[place];
                ranks[place + 1] = ranks[place];
            }
            slots[place] = slot;
            ranks[place] = rank;
        }
    }

    int[] movers() {
        return movers;
    }

    /** The cheapest swap within a group that sends a distinguished component over for a plain one; may be empty. */
    int[] exchange() {
        return exchange;
    }

    /** This list's exchange and another's at once, if both have one. */
    int[] exchangeWith(Shortlist other) {
        boolean both = exchange.length > 0 && other.exchange.length > 0;
        return both
                ? IntStream.concat(Arrays.stream(exchange), Arrays.stream(other.exchange))
                        .toArray()
                : new int[0];
    }
}
