package io.onefold.balancer.internal.exact;

import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.model.Layout;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The devices' prices, and Dijkstra's search for how far to raise them. An arc is the cheapest move between two devices. */
final class Prices {
    private static final long UNREACHED = Long.MAX_VALUE;

    private final Layout layout;
    private final int[] quota;
    private final PlaceCost cost;
    private final long[] price;
    private final long[] distance;
    private final int[] hops;
    private final int[] open;
    private int[] pending = {};
    private int openSize;
    private int pendingSize;
    private long nearestRoom;

    Prices(Layout layout, int[] quota, PlaceCost cost) {
        this.layout = layout;
        this.quota = quota;
        this.cost = cost;
        this.price = new long[quota.length];
        this.distance = new long[quota.length];
        this.hops = new int[quota.length];
        this.open = new int[quota.length];
    }

    long of(int device) {
        return price[device];
    }

    /** The fewest moves at no loss that lead here from an overfull device, or {@link Hierarchy#NONE}. */
    int hops(int device) {
        return distance[device] <= nearestRoom ? hops[device] : Hierarchy.NONE;
    }

    /** Opens a way at no loss from an overfull device to one with room. Returns false if none is overfull. */
    boolean raise() {
        openSize = 0;
        nearestRoom = UNREACHED;
        for (int device = 0; device < quota.length; device++) {
            hops[device] = 0;
            distance[device] = isOverfull(device) ? 0 : UNREACHED;
            if (!isOverfull(device)) {
                open[openSize++] = device;
            }
        }
        if (openSize == quota.length) {
            return false;
        }
        IntStream.range(0, quota.length).filter(this::isOverfull).forEach(this::leave);
        for (int device = takeNearest(); device != Hierarchy.NONE; device = takeNearest()) {
            if (layout.load(device) == quota[device]) {
                leave(device);
            }
        }
        if (nearestRoom == UNREACHED) {
            throw new IllegalStateException("the balancer cannot meet its own quotas");
        }
        for (int device = 0; device < quota.length; device++) {
            price[device] += Math.max(0, nearestRoom - distance[device]);
        }
        return true;
    }

    private boolean isOverfull(int device) {
        return layout.load(device) > quota[device];
    }

    private int takeNearest() {
        int nearest = 0;
        for (int position = 1; position < openSize; position++) {
            if (isBefore(distance[open[position]], hops[open[position]], open[nearest])) {
                nearest = position;
            }
        }
        int device = open[nearest];
        if (openSize == 0 || distance[device] == UNREACHED || distance[device] > nearestRoom) {
            return Hierarchy.NONE;
        }
        open[nearest] = open[--openSize];
        return device;
    }

    /**
     * Follows the arcs from a device. Most devices cost the floor for most groups, so once the component that is dearest
     * here has been offered to them, no other can do better. That makes this linear, not load times devices.
     */
    private void leave(int from) {
        long[] staying = new long[layout.load(from)];
        long dearest = 0;
        for (int position = 0; position < staying.length; position++) {
            staying[position] = cost.consider(layout, layout.slotOn(from, position));
            dearest = Math.max(dearest, staying[position]);
            for (int left = cost.findBargains(); left > 0; left--) {
                relax(from, cost.bargain(left - 1), staying[position]);
            }
        }
        pending = Arrays.copyOf(open, openSize);
        pendingSize = openSize;
        long nextDearest = 0;
        for (int position = 0; position < staying.length; position++) {
            if (staying[position] == dearest) {
                offerToPending(from, position, dearest);
            } else {
                nextDearest = Math.max(nextDearest, staying[position]);
            }
        }
        for (int position = 0; position < staying.length; position++) {
            if (staying[position] != dearest) {
                offerToPending(from, position, nextDearest);
            }
        }
    }

    /** Drops the pending devices that no component could reach sooner if staying costs it at most {@code dearest}. */
    private void offerToPending(int from, int position, long dearest) {
        if (pendingSize == 0) {
            return;
        }
        long staying = cost.consider(layout, layout.slotOn(from, position));
        for (int left = pendingSize - 1; left >= 0; left--) {
            int to = pending[left];
            relax(from, to, staying);
            long soonest = distanceVia(from, to, PlaceCost.FLOOR - dearest);
            if (soonest > nearestRoom || !isBefore(soonest, hops[from] + 1, to)) {
                pending[left] = pending[--pendingSize];
            }
        }
    }

    private void relax(int from, int to, long staying) {
        long there = cost.of(to);
        long reached = distanceVia(from, to, there - staying);
        if (there != PlaceCost.FORBIDDEN && isBefore(reached, hops[from] + 1, to)) {
            distance[to] = reached;
            hops[to] = hops[from] + 1;
            if (layout.load(to) < quota[to]) {
                nearestRoom = Math.min(nearestRoom, reached);
            }
        }
    }

    private long distanceVia(int from, int to, long moveCost) {
        return distance[from] + moveCost + price[to] - price[from];
    }

    private boolean isBefore(long someDistance, int someHops, int device) {
        return someDistance < distance[device] || (someDistance == distance[device] && someHops < hops[device]);
    }
}
