package io.onefold.balancer.internal.transition;

import io.onefold.balancer.Arrangement;
import io.onefold.balancer.Level;
import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.model.Ratio;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The two ends of what is left of a transition, and the bounds on capacity and resilience that the worse of them sets. */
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
    private final int[] start;
    private final Map<GroupLevel, Exposure> groupBounds = new HashMap<>();
    private final Map<Level, Exposure> overallBounds = new EnumMap<>(Level.class);

    Route(DeviceIds ids, int width, int[] start, int[] present, int[] target) {
        Hierarchy hierarchy = ids.hierarchy();
        this.ids = ids;
        this.width = width;
        this.start = start;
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
    }

    /** The units that hold a group's components. Devices that are not in the topology are on none. */
    IntStream units(int[] devices, int group, Level level) {
        return Arrays.stream(devices, group * width, (group + 1) * width)
                .filter(ids::isStaying)
                .map(device -> ids.hierarchy().unitOf(level, device));
    }

    /** The worse of this group's two ends or, if not {@code strict}, the worst of any group there or at the start. */
    Exposure bound(int group, Level level, boolean strict) {
        return strict
                ? groupBounds.computeIfAbsent(new GroupLevel(group, level), key -> worseEnd(group, level))
                : overallBounds.computeIfAbsent(level, this::worstOfAll);
    }

    private Exposure worstOfAll(Level level) {
        return IntStream.range(0, present.length / width)
                .mapToObj(group -> worseEnd(group, level).worse(exposure(start, group, level)))
                .reduce(Exposure::worse)
                .orElseThrow();
    }

    private Exposure worseEnd(int group, Level level) {
        return exposure(present, group, level).worse(exposure(target, group, level));
    }

    private Exposure exposure(int[] devices, int group, Level level) {
        return Exposure.of(units(devices, group, level).toArray(), width);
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
