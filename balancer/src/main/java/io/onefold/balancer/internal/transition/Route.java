package io.onefold.balancer.internal.transition;

import io.onefold.balancer.Arrangement;
import io.onefold.balancer.Level;
import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.model.Ratio;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** The two ends of a transition, and the bounds on capacity and resilience that the worse of them sets. */
@SuppressWarnings("EnumOrdinal") // The bounds are arrays by level.
final class Route {
    static final List<Level> LEVELS = List.of(Level.values());

    final DeviceIds ids;
    final int width;
    final int[] present;
    final int[] target;
    final int[] load;
    final int[] quota;
    /** Those that are off their target come first. */
    final int[][] slotsOn;

    private final int[][] groupBounds = new int[LEVELS.size()][];
    private final int[] overallBounds = new int[LEVELS.size()];

    Route(DeviceIds ids, int width, int[] present, int[] target) {
        Hierarchy hierarchy = ids.hierarchy();
        this.ids = ids;
        this.width = width;
        this.present = present;
        this.target = target;
        this.load = hierarchy.loads(present);
        Ratio worse = Collections.max(List.of(hierarchy.fullest(load), hierarchy.fullest(hierarchy.loads(target))));
        this.quota = hierarchy.fitting(worse, present.length);
        this.slotsOn = Arrays.stream(load).mapToObj(int[]::new).toArray(int[][]::new);
        int[] front = new int[load.length];
        int[] back = load.clone();
        for (int slot = 0; slot < present.length; slot++) {
            int device = present[slot];
            if (ids.isStaying(device)) {
                slotsOn[device][isOff(slot) ? front[device]++ : --back[device]] = slot;
            }
        }
        int[] counts = new int[load.length];
        for (Level level : LEVELS) {
            groupBounds[level.ordinal()] = IntStream.range(0, present.length / width)
                    .map(group -> Math.max(
                            mostShared(present, group, level, counts), mostShared(target, group, level, counts)))
                    .toArray();
            overallBounds[level.ordinal()] =
                    Arrays.stream(groupBounds[level.ordinal()]).max().orElseThrow();
        }
    }

    private int mostShared(int[] devices, int group, Level level, int[] counts) {
        int most = 0;
        for (int slot = group * width; slot < (group + 1) * width; slot++) {
            if (ids.isStaying(devices[slot])) {
                most = Math.max(most, ++counts[ids.hierarchy().unitOf(level, devices[slot])]);
            }
        }
        for (int slot = group * width; slot < (group + 1) * width; slot++) {
            if (ids.isStaying(devices[slot])) {
                counts[ids.hierarchy().unitOf(level, devices[slot])] = 0;
            }
        }
        return most;
    }

    /** The most components that this group has on one unit at either end. */
    int groupBound(Level level, int group) {
        return groupBounds[level.ordinal()][group];
    }

    /** The most that any group has. */
    int overallBound(Level level) {
        return overallBounds[level.ordinal()];
    }

    boolean isOff(int slot) {
        return present[slot] != target[slot];
    }

    boolean isDistinguished(int slot) {
        return slot % width < Arrangement.DISTINGUISHED;
    }

    /**
     * How far from done a component is on a device. Every step lowers the sum, so a transition ends. Distinguished
     * components count most, then their being in each other's way, and last the plain ones that make way for them.
     */
    long distance(int slot, int device) {
        if (device == target[slot]) {
            return 0;
        }
        return isDistinguished(slot) ? (1L << 40) + ((long) obstruction(slot, device) << 20) : 1;
    }

    /** How near a device is to the targets of the group's other distinguished components. */
    int obstruction(int slot, int device) {
        int first = slot - slot % width;
        int obstruction = 0;
        for (int other = first; other < first + Math.min(width, Arrangement.DISTINGUISHED); other++) {
            for (Level level : LEVELS) {
                obstruction += other != slot && ids.share(level, device, target[other]) ? 1 : 0;
            }
        }
        return obstruction;
    }
}
