package io.onefold.balancer.internal.climb;

import java.util.ArrayList;
import java.util.List;

/**
 * What a sweep improves, and at what price.
 *
 * @param maxTransferCost of one operation
 * @param margin see {@link Counts#settles}
 */
record Goal(Dimension dimension, int maxTransferCost, int margin) {
    private static final int ANY_COST = Integer.MAX_VALUE;
    private static final int ANY_MARGIN = -1;

    static Goal of(Dimension dimension) {
        return new Goal(dimension, ANY_COST, ANY_MARGIN);
    }

    /**
     * Cheap ways to even out distinguished components, the cheapest first. Most can be had for nothing, by choosing
     * which components make the transfers that are due anyway.
     */
    static List<Goal> thrifty() {
        List<Goal> goals = new ArrayList<>();
        for (int cost : List.of(0, GroupEffect.TRANSFER + 1, ANY_COST)) {
            for (int margin = 1; margin >= 0; margin--) {
                goals.add(new Goal(Dimension.DISTINGUISHED_PER_DEVICE, cost, margin));
                goals.add(new Goal(Dimension.DISTINGUISHED_PER_SERVER, cost, margin));
            }
        }
        return goals;
    }

    boolean isThrifty() {
        return margin != ANY_MARGIN;
    }

    boolean wants(Counts counts, int from, int to) {
        return (dimension.dependsOnGroup() || counts.wants(dimension, from, to))
                && (!isThrifty() || counts.settles(from, to, margin));
    }
}
