package io.onefold.balancer.internal.exact;

import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.model.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Pushes components from overfull devices towards room, along moves that lose nothing at the prices: a blocking flow. */
final class Pusher {
    private final Layout layout;
    private final int[] quota;
    private final PlaceCost cost;
    private final Prices prices;
    private final SplittableRandom random;
    private final List<Tier> tiers = new ArrayList<>();
    private final boolean[] deadEnd;
    private final int[] untried;

    /** The devices at one number of hops that are not known to be dead ends. */
    private static final class Tier {
        final List<Integer> devices = new ArrayList<>();
        long lowestPrice;
    }

    Pusher(Layout layout, int[] quota, PlaceCost cost, Prices prices, SplittableRandom random) {
        this.layout = layout;
        this.quota = quota;
        this.cost = cost;
        this.prices = prices;
        this.random = random;
        this.deadEnd = new boolean[quota.length];
        this.untried = IntStream.range(0, quota.length).map(layout::load).toArray();
        for (int device : Layout.shuffled(quota.length, random)) {
            while (tiers.size() <= prices.hops(device)) {
                tiers.add(new Tier());
            }
            if (prices.hops(device) != Hierarchy.NONE) {
                tiers.get(prices.hops(device)).devices.add(device);
            }
        }
    }

    /** The overfull devices take turns, so that each meets the same choice of places. */
    void pushAll() {
        List<Integer> overfull = new ArrayList<>(tiers.getFirst().devices);
        boolean pushed = false;
        while (!overfull.isEmpty()) {
            List<Integer> again = new ArrayList<>();
            for (int device : overfull) {
                if (layout.load(device) > quota[device] && pushFrom(device)) {
                    again.add(device);
                    pushed = true;
                }
            }
            overfull = again;
        }
        if (!pushed) {
            throw new IllegalStateException("the balancer found no move along its shortest path");
        }
    }

    private boolean pushFrom(int from) {
        int nextHops = prices.hops(from) + 1;
        for (; nextHops < tiers.size() && untried[from] > 0; untried[from]--) {
            int slot = layout.slotOn(from, untried[from] - 1);
            for (int to = placeFor(slot, nextHops); to != Hierarchy.NONE; to = placeFor(slot, nextHops)) {
                layout.move(slot, to);
                if (layout.load(to) <= quota[to] || pushFrom(to)) {
                    untried[from]--;
                    return true;
                }
                layout.move(slot, from);
            }
        }
        deadEnd[from] = true;
        if (nextHops > 1) {
            tiers.get(nextHops - 1).devices.remove(Integer.valueOf(from));
        }
        return false;
    }

    private int placeFor(int slot, int hops) {
        long worth = cost.consider(layout, slot) + prices.of(layout.deviceOf(slot));
        for (int left = cost.findBargains(); left > 0; left--) {
            int to = cost.bargain(left - 1);
            if (prices.hops(to) == hops && !deadEnd[to] && cost.of(to) + prices.of(to) == worth) {
                return to;
            }
        }
        Tier tier = tiers.get(hops);
        int size = tier.devices.size();
        if (size == 0 || PlaceCost.FLOOR + tier.lowestPrice > worth) {
            return Hierarchy.NONE;
        }
        long lowestPrice = PlaceCost.FORBIDDEN;
        int start = random.nextInt(size);
        for (int seen = 0; seen < size; seen++) {
            int to = tier.devices.get((start + seen) % size);
            if (cost.of(to) + prices.of(to) == worth) {
                return to;
            }
            lowestPrice = Math.min(lowestPrice, prices.of(to));
        }
        tier.lowestPrice = lowestPrice;
        return Hierarchy.NONE;
    }
}
