package io.onefold.balancer.internal.exact;

import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.model.Problem;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Puts each group on its cheapest devices, full or not. Among equals it draws lots that favour those with room. */
final class FirstChoice {
    private static final int ENOUGH_CANDIDATES = 24;

    private final Problem problem;
    private final PlaceCost cost;
    private final SplittableRandom random;
    private final int[] room;
    private int best;
    private long bestCost;
    private double bestLot;

    FirstChoice(Problem problem, int[] quota, PlaceCost cost, SplittableRandom random) {
        this.problem = problem;
        this.cost = cost;
        this.random = random;
        int[] loads = problem.hierarchy().loads(problem.origin().devices());
        this.room = IntStream.range(0, quota.length)
                .map(device -> quota[device] - loads[device])
                .toArray();
    }

    int[] place() {
        int width = problem.width();
        int[] devices = new int[problem.components()];
        for (int group = 0; group < problem.groups(); group++) {
            cost.begin(group);
            for (int slot = group * width; slot < (group + 1) * width; slot++) {
                if (problem.origin().device(slot) != Hierarchy.NONE) {
                    room[problem.origin().device(slot)]++;
                }
            }
            for (int slot = group * width; slot < (group + 1) * width; slot++) {
                devices[slot] = cheapest();
                cost.add(devices[slot]);
                room[devices[slot]]--;
            }
        }
        return devices;
    }

    private int cheapest() {
        bestCost = PlaceCost.FORBIDDEN;
        for (int left = cost.findBargains(); left > 0; left--) {
            offer(cost.bargain(left - 1));
        }
        if (bestCost < PlaceCost.FLOOR) {
            return best;
        }
        int start = random.nextInt(room.length);
        int candidates = 0;
        for (int seen = 0; seen < room.length && candidates < ENOUGH_CANDIDATES; seen++) {
            int device = (start + seen) % room.length;
            if (offer(device) == PlaceCost.FLOOR && room[device] > 0) {
                candidates++;
            }
        }
        return best;
    }

    private long offer(int device) {
        long offered = cost.of(device);
        if (offered <= bestCost && offered != PlaceCost.FORBIDDEN) {
            double lot = room[device] > 0 ? room[device] * random.nextDouble() : room[device];
            if (offered < bestCost || lot > bestLot) {
                best = device;
                bestCost = offered;
                bestLot = lot;
            }
        }
        return offered;
    }
}
