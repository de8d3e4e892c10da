package io.onefold.balancer.internal.climb;

import io.onefold.balancer.Arrangement;
import io.onefold.balancer.Level;
import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.model.Layout;
import io.onefold.balancer.internal.model.Problem;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * An arrangement that can say how an operation would change its score. An operation is slots and their new devices in
 * turn. It is a chain or cycles, so at most one device gains a component, and one loses it.
 */
final class Score {
    private final Problem problem;
    private final int width;
    private final int[] deviceOf;
    private final Layout layout;
    private final Counts counts;
    private final GroupEffect effect;
    private final long[] ignored = new long[Dimension.COUNT];
    private long looks;

    Score(Problem problem, int[] quota, int[] start, SplittableRandom random) {
        this.problem = problem;
        this.width = problem.width();
        this.deviceOf = start.clone();
        this.layout = new Layout(quota.length, start, random);
        this.counts = new Counts(problem, quota, start);
        this.effect = new GroupEffect(problem);
    }

    Layout layout() {
        return layout;
    }

    Counts counts() {
        return counts;
    }

    boolean isDistinguished(int slot) {
        return slot % width < Arrangement.DISTINGUISHED;
    }

    /** Whether a component might be better off elsewhere. Sharing that the loads make necessary raises no suspicion. */
    boolean isSuspect(int slot, Dimension dimension) {
        int device = deviceOf[slot];
        return switch (dimension) {
            case LIMIT -> effect.others(deviceOf, slot, Level.SERVER, device) >= problem.limit();
            case DEVICE_SHARING -> isCrowded(slot, Level.DEVICE);
            case SERVER_SHARING -> isCrowded(slot, Level.SERVER);
            case RACKS ->
                switch (problem.racks()) {
                    case ANY -> false;
                    case SPREAD -> isCrowded(slot, Level.RACK);
                    case TOGETHER -> effect.others(deviceOf, slot, Level.RACK, device) < width - 1;
                };
            case DISTINGUISHED_SHARING ->
                isDistinguished(slot)
                        && Arrays.stream(withFellows(new int[0], slot, device))
                                        .filter(this::isDistinguished)
                                        .count()
                                > Math.ceilDiv(counts.distinguishedOn(device), problem.groups());
            case TRANSFERS -> device != problem.origin().device(slot);
            default -> false;
        };
    }

    private boolean isCrowded(int slot, Level level) {
        return effect.others(deviceOf, slot, level, deviceOf[slot])
                >= Math.ceilDiv(counts.load(level, deviceOf[slot]), problem.groups());
    }

    /** The racks that hold at least as much of a slot's group as its own. */
    IntStream strongerRacks(int slot) {
        Hierarchy hierarchy = problem.hierarchy();
        int here = effect.others(deviceOf, slot, Level.RACK, deviceOf[slot]);
        int first = slot - slot % width;
        return Arrays.stream(deviceOf, first, first + width)
                .filter(device -> hierarchy.rackOf(device) != hierarchy.rackOf(deviceOf[slot]))
                .filter(device -> effect.others(deviceOf, slot, Level.RACK, device) > here)
                .map(hierarchy::rackOf);
    }

    /** How many moves have been weighed: the measure of effort. */
    long looks() {
        return looks;
    }

    /** Valid until this score is next used. */
    GroupEffect effectOf(int slot, int to) {
        looks++;
        effect.measure(deviceOf, slot, to);
        return effect;
    }

    /** Adds those of the arriving slot's group on a device: it may be welcome there only if one of them leaves. */
    int[] withFellows(int[] slots, int arriving, int device) {
        int first = arriving - arriving % width;
        int[] all = slots;
        for (int other = first; other < first + width; other++) {
            if (deviceOf[other] == device) {
                all = Arrays.copyOf(all, all.length + 1);
                all[all.length - 1] = other;
            }
        }
        return all;
    }

    /** By dimension. For the loads per byte, only the sign is given. */
    long[] changeBy(int[] operation) {
        long[] change = new long[Dimension.COUNT];
        // Along a chain, each device but the two ends occurs twice, and cancels.
        int ends = 0;
        for (int move = 0; move < operation.length; move += 2) {
            ends ^= deviceOf[operation[move]] ^ operation[move + 1];
        }
        if (ends != 0) {
            int from = deviceOf[operation[0]];
            change[Dimension.SERVER_LOAD.place()] = counts.loadChange(Level.SERVER, from, ends ^ from);
            change[Dimension.DEVICE_LOAD.place()] = counts.loadChange(Level.DEVICE, from, ends ^ from);
        }
        for (int move = 0; move < operation.length; move += 2) {
            effectOf(operation[move], operation[move + 1]).addTo(change);
            shift(operation[move], operation[move + 1], change);
        }
        for (int move = 0; move < operation.length; move += 2) {
            shift(operation[move], layout.deviceOf(operation[move]), ignored);
        }
        return change;
    }

    void apply(int[] operation) {
        for (int move = 0; move < operation.length; move += 2) {
            shift(operation[move], operation[move + 1], ignored);
            layout.move(operation[move], operation[move + 1]);
        }
    }

    private void shift(int slot, int to, long[] change) {
        counts.move(deviceOf[slot], to, isDistinguished(slot), change);
        deviceOf[slot] = to;
    }
}
