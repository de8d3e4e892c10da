package io.onefold.balancer.internal.transition;

import io.onefold.balancer.Level;
import io.onefold.balancer.Move;
import io.onefold.balancer.Step;
import io.onefold.balancer.internal.model.Hierarchy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** The steps under way. Each may or may not finish, so the room that it takes counts and the room that it frees does not. */
final class Traffic {
    private final Route route;
    private final boolean[] down;
    private final boolean[] closed;
    private final boolean[] moving;
    private final int[] sending;
    private final int[] receiving;
    private final int[] reserved;
    private final Map<GroupLevel, List<Integer>> reservedUnits = new HashMap<>();

    private record Share(GroupLevel of, int unit) {}

    Traffic(Route route, Set<String> downDevices, Set<String> closedDevices) {
        this.route = route;
        this.down = mark(route.ids, downDevices);
        this.closed = mark(route.ids, closedDevices);
        this.moving = new boolean[route.present.length];
        this.sending = new int[down.length];
        this.receiving = new int[down.length];
        this.reserved = new int[down.length];
    }

    private static boolean[] mark(DeviceIds ids, Set<String> names) {
        boolean[] marked = new boolean[ids.count()];
        names.stream().mapToInt(ids::idOf).filter(id -> id != Hierarchy.NONE).forEach(id -> marked[id] = true);
        return marked;
    }

    void add(Step step) {
        Map<Integer, Integer> loads = new HashMap<>();
        Map<Share, Integer> shares = new HashMap<>();
        for (Move move : step.moves()) {
            int slot = Objects.checkIndex(move.group(), moving.length / route.width) * route.width
                    + Objects.checkIndex(move.index(), route.width);
            int from = route.present[slot];
            if (moving[slot] || !route.ids.nameOf(from).equals(move.from())) {
                throw new IllegalArgumentException(
                        move + " is not under way: its component is elsewhere, or in another step");
            }
            moving[slot] = true;
            sending[from]++;
            tally(move.group(), from, -1, loads, shares);
            int to = route.ids.idOf(move.to());
            if (route.ids.isStaying(to)) {
                receiving[to]++;
                tally(move.group(), to, 1, loads, shares);
            }
        }
        loads.forEach((device, gain) -> reserved[device] += Math.max(0, gain));
        shares.forEach((share, gain) -> reservedUnits
                .computeIfAbsent(share.of(), key -> new ArrayList<>())
                .addAll(Collections.nCopies(Math.max(0, gain), share.unit())));
    }

    private void tally(int group, int device, int change, Map<Integer, Integer> loads, Map<Share, Integer> shares) {
        if (route.ids.isStaying(device)) {
            loads.merge(device, change, Integer::sum);
            for (Level level : Route.LEVELS) {
                shares.merge(share(group, level, device), change, Integer::sum);
            }
        }
    }

    private Share share(int group, Level level, int device) {
        return new Share(new GroupLevel(group, level), route.ids.hierarchy().unitOf(level, device));
    }

    boolean isMoving(int slot) {
        return moving[slot];
    }

    /** Whether a component cannot go to its target until a device is back, or open again. */
    boolean isHeldUp(int slot) {
        return down[route.present[slot]] || down[route.target[slot]] || closed[route.target[slot]];
    }

    boolean canSend(int device, int limit) {
        return !down[device] && sending[device] < limit;
    }

    boolean canReceive(int device, int limit) {
        return route.ids.isStaying(device) && !down[device] && !closed[device] && receiving[device] < limit;
    }

    int reservedOn(int device) {
        return reserved[device];
    }

    /** Each unit as often as it may gain one of the group's components. */
    IntStream reservedUnits(int group, Level level) {
        return reservedUnits.getOrDefault(new GroupLevel(group, level), List.of()).stream()
                .mapToInt(Integer::intValue);
    }
}
