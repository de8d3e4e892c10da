package io.onefold.balancer.internal.transition;

import io.onefold.balancer.Arrangement;
import io.onefold.balancer.Level;
import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.model.Ratio;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** The two ends of what is left of a transition, and the bounds on capacity and resilience that the worse of them sets. */
@SuppressWarnings("EnumOrdinal") // The bounds are arrays by level.
final class Route {
    static final List<Level> LEVELS = List.of(Level.values());

    final DeviceIds ids;
    final int width;
    final int[] present;
    final int[] target;
    final int[] load;
    /** Those that are off their target come first. */
    final int[][] slotsOn;

    private final int[] quota;
    private final int[] overallQuota;
    private final int[][] groupBounds = new int[LEVELS.size()][];
    private final int[] overallBounds = new int[LEVELS.size()];

    Route(DeviceIds ids, int width, int[] start, int[] present, int[] target) {
        Hierarchy hierarchy = ids.hierarchy();
        this.ids = ids;
        this.width = width;
        this.present = present;
        this.target = target;
        this.load = hierarchy.loads(present);
        Ratio worse = Collections.max(List.of(hierarchy.fullest(load), hierarchy.fullest(hierarchy.loads(target))));
        this.quota = hierarchy.fitting(worse, present.length);
        this.overallQuota = hierarchy.fitting(
                Collections.max(List.of(worse, hierarchy.fullest(hierarchy.loads(start)))), present.length);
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
            overallBounds[level.ordinal()] = IntStream.range(0, present.length / width)
                    .map(group -> Math.max(groupBound(level, group), mostShared(start, group, level, counts)))
                    .max()
                    .orElseThrow();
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

    /** The most that any group has, or had at the start. */
    int overallBound(Level level) {
        return overallBounds[level.ordinal()];
    }

    /** What a device may hold without making capacity worse than at either end or, if not {@code strict}, the start. */
    int quota(int device, boolean strict) {
        return strict ? quota[device] : overallQuota[device];
    }

    boolean isOff(int slot) {
        return present[slot] != target[slot];
    }

    boolean isDistinguished(int slot) {
        return slot % width < Arrangement.DISTINGUISHED;
    }
}
