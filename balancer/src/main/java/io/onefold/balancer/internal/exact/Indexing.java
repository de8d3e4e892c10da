package io.onefold.balancer.internal.exact;

import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.model.Layout;
import io.onefold.balancer.internal.model.Origin;
import io.onefold.balancer.internal.model.Problem;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** The flow chooses only each group's devices. This decides which of its components goes to which of them. */
final class Indexing {
    private Indexing() {}

    private interface Match {
        boolean test(int slot, int device);
    }

    /** A component keeps its device if it can, or else its server. The others are dealt at random. */
    static int[] keepIndexes(Problem problem, int[] chosen, SplittableRandom random) {
        Origin origin = problem.origin();
        List<Match> preferences = List.of(
                (slot, device) -> origin.device(slot) == device,
                (slot, device) -> origin.server(slot) == problem.hierarchy().serverOf(device),
                (slot, device) -> true);
        int width = problem.width();
        int[] devices = new int[chosen.length];
        Arrays.fill(devices, Hierarchy.NONE);
        for (int first = 0; first < chosen.length; first += width) {
            int[] free = Layout.shuffled(width, random);
            int freeSize = width;
            for (Match match : preferences) {
                for (int slot = first; slot < first + width; slot++) {
                    for (int position = 0; position < freeSize && devices[slot] == Hierarchy.NONE; position++) {
                        if (match.test(slot, chosen[first + free[position]])) {
                            devices[slot] = chosen[first + free[position]];
                            free[position] = free[--freeSize];
                        }
                    }
                }
            }
        }
        return devices;
    }
}
