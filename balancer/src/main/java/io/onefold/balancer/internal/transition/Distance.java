package io.onefold.balancer.internal.transition;

import io.onefold.balancer.Arrangement;
import io.onefold.balancer.Level;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * How far groups are from their target. Every step lowers the sum, so a transition ends although the guide remembers
 * nothing. Moving components straight to their targets always lowers it.
 *
 * @param deadlocks cycles of distinguished components, each of which is where the next must go
 * @param distinguished those that are off their target
 * @param obstruction how much those are in each other's way: the paper's unwanted distinguished components
 * @param plain the other components that are off their target
 */
record Distance(int deadlocks, int distinguished, int obstruction, int plain) {
    static final Distance NONE = new Distance(0, 0, 0, 0);
    static final Comparator<Distance> ORDER = Comparator.comparingInt(Distance::deadlocks)
            .thenComparingInt(Distance::distinguished)
            .thenComparingInt(Distance::obstruction)
            .thenComparingInt(Distance::plain);

    static Distance of(Route route, int[] devices, int group) {
        int[] waiting = waiting(route, devices, group);
        int off = 0;
        for (int slot = group * route.width; slot < (group + 1) * route.width; slot++) {
            off += devices[slot] == route.target[slot] ? 0 : 1;
        }
        int obstruction = 0;
        int deadlocks = 0;
        for (int one : waiting) {
            obstruction += obstruction(route, devices, one, devices[one]);
            for (int two : waiting) {
                for (int three : waiting) {
                    boolean cycle = blocks(route, devices, one, two)
                            && (three == one
                                    ? blocks(route, devices, two, one)
                                    : blocks(route, devices, two, three) && blocks(route, devices, three, one));
                    deadlocks += cycle ? 1 : 0;
                }
            }
        }
        return new Distance(deadlocks, waiting.length, obstruction, off - waiting.length);
    }

    /** How near a device is to the targets that the group's other distinguished components have yet to reach. */
    static int obstruction(Route route, int[] devices, int slot, int device) {
        int obstruction = 0;
        for (int other : waiting(route, devices, slot / route.width)) {
            for (Level level : Route.LEVELS) {
                obstruction += other != slot && route.ids.share(level, device, route.target[other]) ? 1 : 0;
            }
        }
        return obstruction;
    }

    private static boolean blocks(Route route, int[] devices, int slot, int other) {
        return slot != other && devices[slot] == route.target[other];
    }

    private static int[] waiting(Route route, int[] devices, int group) {
        int first = group * route.width;
        return IntStream.range(first, first + Math.min(route.width, Arrangement.DISTINGUISHED))
                .filter(slot -> devices[slot] != route.target[slot])
                .toArray();
    }

    Distance plus(Distance other) {
        return new Distance(
                deadlocks + other.deadlocks,
                distinguished + other.distinguished,
                obstruction + other.obstruction,
                plain + other.plain);
    }

    Distance minus(Distance other) {
        return plus(new Distance(-other.deadlocks, -other.distinguished, -other.obstruction, -other.plain));
    }
}
