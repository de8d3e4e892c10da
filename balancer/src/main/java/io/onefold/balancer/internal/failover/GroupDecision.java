package io.onefold.balancer.internal.failover;

import io.onefold.balancer.GroupView;
import io.onefold.balancer.Level;
import io.onefold.balancer.Move;
import io.onefold.balancer.Rules;
import io.onefold.balancer.internal.model.Hierarchy;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One group's next move while devices are down, full or newly back. */
public final class GroupDecision {
    private final Hierarchy hierarchy;
    private final Rules rules;
    private final long reserveBytes;
    private final GroupView view;
    private final Map<String, Long> freeBytes;
    private final Set<String> receiving;
    private final int[] homes;
    /** {@link Hierarchy#NONE} for a component whose device has failed. */
    private final int[] working;

    /** What a place means for resilience; less is better. */
    private record Sharing(int device, int server, int rack) {
        static final Comparator<Sharing> ORDER = Comparator.comparingInt(Sharing::device)
                .thenComparingInt(Sharing::server)
                .thenComparingInt(Sharing::rack);
    }

    private record Place(int device, Sharing sharing, boolean busy, boolean inAnothersWay, double freeShare) {
        static final Comparator<Place> ORDER = Comparator.comparing(Place::sharing, Sharing.ORDER)
                .thenComparing(Place::inAnothersWay)
                .thenComparing(Place::busy)
                .thenComparingDouble(place -> -place.freeShare());
    }

    public GroupDecision(
            Hierarchy hierarchy,
            Rules rules,
            long reserveBytes,
            GroupView view,
            Map<String, Long> freeBytes,
            Set<String> receiving) {
        this.hierarchy = hierarchy;
        this.rules = rules;
        this.reserveBytes = reserveBytes;
        this.view = view;
        this.freeBytes = freeBytes;
        this.receiving = receiving;
        this.homes = view.homes().stream().mapToInt(hierarchy::deviceNamed).toArray();
        this.working = view.locations().stream()
                .mapToInt(name -> freeBytes.containsKey(name) ? hierarchy.deviceNamed(name) : Hierarchy.NONE)
                .toArray();
    }

    /** A move whose target is busy is waited for, lest a less urgent one keep the group from making it. */
    public Optional<Move> next() {
        return Stream.<IntFunction<Optional<Move>>>of(this::rescue, this::goHome, this::moveOn, this::leaveDeadlock)
                .map(this::wanted)
                .filter(moves -> !moves.isEmpty())
                .findFirst()
                .flatMap(moves -> moves.stream()
                        .filter(move -> !receiving.contains(move.to()))
                        .findFirst());
    }

    /** By index, so that distinguished components come first. */
    private List<Move> wanted(IntFunction<Optional<Move>> kind) {
        return IntStream.range(0, homes.length)
                .mapToObj(kind)
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<Move> rescue(int index) {
        if (freeBytes.containsKey(view.locations().get(index))) {
            return Optional.empty();
        }
        return hasRoom(homes[index]) && !isHomeTaken(index) ? move(index, homes[index]) : toBestPlace(index);
    }

    private Optional<Move> goHome(int index) {
        return couldReturn(index) && !isHomeTaken(index) ? move(index, homes[index]) : Optional.empty();
    }

    /** A guest leaves a device that is full, a server that is over the limit, or one to which another component could then return. */
    private Optional<Move> moveOn(int index) {
        if (!isGuest(index)) {
            return Optional.empty();
        }
        Sharing now = sharing(index, working[index]);
        if (free(working[index]) < reserveBytes || now.server() >= rules.maxPerServer()) {
            return toBestPlace(index);
        }
        boolean blocks = IntStream.range(0, homes.length)
                .anyMatch(other -> other != index && couldReturn(other) && isHomeTaken(other) && blocks(index, other));
        if (!blocks) {
            return Optional.empty();
        }
        return bestPlace(index)
                .filter(place -> !place.inAnothersWay() && Sharing.ORDER.compare(place.sharing(), now) <= 0)
                .flatMap(place -> move(index, place.device()));
    }

    /**
     * Guests that sit on each other's servers, with nowhere else to go, must share one for the length of a move. A group
     * that lacks a component cannot afford that.
     */
    private Optional<Move> leaveDeadlock(int index) {
        boolean deadlocked = couldReturn(index)
                && IntStream.range(0, homes.length)
                        .allMatch(other -> working[other] != Hierarchy.NONE && (!isGuest(other) || couldReturn(other)));
        return deadlocked ? move(index, homes[index]) : Optional.empty();
    }

    private Optional<Move> toBestPlace(int index) {
        return bestPlace(index).flatMap(place -> move(index, place.device()));
    }

    /** A busy device wins over a less resilient one, and is then waited for. */
    private Optional<Place> bestPlace(int index) {
        return IntStream.range(0, hierarchy.devices())
                .filter(device -> device != working[index] && hasRoom(device))
                .mapToObj(device -> place(index, device))
                .filter(place -> place.sharing().server() < rules.maxPerServer())
                .min(Place.ORDER);
    }

    private Place place(int index, int device) {
        boolean inAnothersWay = false;
        for (int other = 0; other < homes.length; other++) {
            inAnothersWay |=
                    other != index && working[other] != homes[other] && share(Level.SERVER, homes[other], device);
        }
        double freeShare = (double) (free(device) - view.componentBytes()) / hierarchy.capacity(device);
        return new Place(
                device, sharing(index, device), receiving.contains(hierarchy.nameOf(device)), inAnothersWay, freeShare);
    }

    private Sharing sharing(int index, int device) {
        int rack = switch (rules.racks()) {
            case ANY -> 0;
            case SPREAD -> others(working, index, Level.RACK, device);
            case TOGETHER -> -others(working, index, Level.RACK, device);
        };
        return new Sharing(
                others(working, index, Level.DEVICE, device), others(working, index, Level.SERVER, device), rack);
    }

    /** Whether guests would make the home's server hold more of the group than planned, and than where it is now. */
    private boolean isHomeTaken(int index) {
        int there = others(working, index, Level.SERVER, homes[index]);
        return there > others(homes, index, Level.SERVER, homes[index])
                && there > others(working, index, Level.SERVER, working[index]);
    }

    private boolean blocks(int guest, int index) {
        return share(Level.SERVER, working[guest], homes[index]) && !share(Level.SERVER, homes[guest], homes[index]);
    }

    private boolean isGuest(int index) {
        return working[index] != Hierarchy.NONE && working[index] != homes[index];
    }

    private boolean couldReturn(int index) {
        return isGuest(index) && hasRoom(homes[index]);
    }

    private int others(int[] devices, int index, Level level, int device) {
        int count = 0;
        for (int other = 0; other < devices.length; other++) {
            count += other != index && share(level, devices[other], device) ? 1 : 0;
        }
        return count;
    }

    private boolean share(Level level, int one, int another) {
        return one != Hierarchy.NONE
                && another != Hierarchy.NONE
                && hierarchy.unitOf(level, one) == hierarchy.unitOf(level, another);
    }

    private boolean hasRoom(int device) {
        return device != Hierarchy.NONE
                && free(device) >= reserveBytes
                && free(device) - reserveBytes >= view.componentBytes();
    }

    private long free(int device) {
        return freeBytes.getOrDefault(hierarchy.nameOf(device), 0L);
    }

    private Optional<Move> move(int index, int device) {
        return Optional.of(new Move(view.group(), index, view.locations().get(index), hierarchy.nameOf(device)));
    }
}
