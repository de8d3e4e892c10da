package io.onefold.balancer.internal.transition;

import io.onefold.balancer.Level;
import io.onefold.balancer.Move;
import io.onefold.balancer.Relaxation;
import io.onefold.balancer.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A step in the making: its moves so far, and what they would break. */
final class Draft {
    private final Route route;
    private final Traffic traffic;
    private final int[] trial;
    private final int[] gain;
    private final List<Integer> slots = new ArrayList<>();

    Draft(Route route, Traffic traffic) {
        this.route = route;
        this.traffic = traffic;
        this.trial = route.present.clone();
        this.gain = new int[route.ids.count()];
    }

    int size() {
        return slots.size();
    }

    boolean moves(int slot) {
        return trial[slot] != route.present[slot];
    }

    void add(int slot, int to) {
        slots.add(slot);
        gain[trial[slot]]--;
        gain[to]++;
        trial[slot] = to;
    }

    void removeLast() {
        int slot = slots.removeLast();
        gain[trial[slot]]--;
        trial[slot] = route.present[slot];
        gain[trial[slot]]++;
    }

    /** The devices that the moves leave. */
    int[] sources() {
        return slots.stream().mapToInt(slot -> route.present[slot]).distinct().toArray();
    }

    boolean makesProgress(boolean mayUnsettle) {
        Distance change = slots.stream()
                .map(slot -> slot / route.width)
                .distinct()
                .map(group -> Distance.of(route, trial, group).minus(Distance.of(route, route.present, group)))
                .reduce(Distance.NONE, Distance::plus);
        return Distance.ORDER.compare(change, Distance.NONE) < 0 && (mayUnsettle || change.distinguished() <= 0);
    }

    /** The components of which one must leave for the moves to keep within the bounds, or null if they do. */
    int @Nullable [] inTheWay(boolean strict) {
        for (int slot : slots) {
            int group = slot / route.width;
            for (Level level : Route.LEVELS) {
                if (count(trial, group, level, trial[slot]) > count(route.present, group, level, trial[slot])) {
                    int[] exposed = overexposed(group, level, strict);
                    if (exposed != null) {
                        return exposed;
                    }
                }
            }
        }
        for (int slot : slots) {
            int device = trial[slot];
            if (gain[device] > 0
                    && route.load[device] + traffic.reservedOn(device) + gain[device] > route.quota(device, strict)) {
                return route.slotsOn[device];
            }
        }
        return null;
    }

    /** The group's components on the units that together would hold too many of them, or null if none would. */
    private int @Nullable [] overexposed(int group, Level level, boolean strict) {
        int[] units = IntStream.concat(route.units(trial, group, level), traffic.reservedUnits(group, level))
                .toArray();
        int share = Exposure.of(units, route.width).shareBeyond(route.bound(group, level, strict));
        if (share == 0) {
            return null;
        }
        return IntStream.range(group * route.width, (group + 1) * route.width)
                .filter(slot -> route.ids.isStaying(trial[slot]))
                .filter(slot -> Arrays.stream(units)
                                .filter(unit -> unit == route.ids.hierarchy().unitOf(level, trial[slot]))
                                .count()
                        >= share)
                .toArray();
    }

    private int count(int[] devices, int group, Level level, int device) {
        int count = 0;
        for (int slot = group * route.width; slot < (group + 1) * route.width; slot++) {
            count += route.ids.share(level, devices[slot], device) ? 1 : 0;
        }
        return count;
    }

    /** Whether the slot's group has too many unstable components, beyond what is {@code relaxed} for a step on its own. */
    boolean isTooUnstable(int slot, Set<Relaxation> relaxed) {
        int first = slot - slot % route.width;
        int unstable = 0;
        int distinguished = 0;
        boolean alone = true;
        for (int other = first; other < first + route.width; other++) {
            if (moves(other) || traffic.isMoving(other)) {
                unstable++;
                distinguished += route.isDistinguished(other) ? 1 : 0;
                alone &= moves(other);
            }
        }
        return (unstable > Tactic.MAX_UNSTABLE && !(alone && relaxed.contains(Relaxation.UNSTABLE_COMPONENTS)))
                || (distinguished > 1 && !(alone && relaxed.contains(Relaxation.UNSTABLE_DISTINGUISHED)));
    }

    /** Returns the step, and empties the draft. */
    Step finish() {
        List<Move> moves = slots.stream()
                .map(slot -> new Move(
                        slot / route.width,
                        slot % route.width,
                        route.ids.nameOf(route.present[slot]),
                        route.ids.nameOf(trial[slot])))
                .toList();
        List<Relaxation> relaxed = Arrays.stream(Relaxation.values())
                .filter(rule ->
                        slots.stream().anyMatch(slot -> isTooUnstable(slot, EnumSet.complementOf(EnumSet.of(rule)))))
                .toList();
        while (!slots.isEmpty()) {
            removeLast();
        }
        return new Step(moves, relaxed);
    }
}
