package io.onefold.balancer;

import io.onefold.balancer.internal.model.Hierarchy;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The device of each component of each group. Immutable, and a look-up reads two arrays. */
public final class Arrangement {
    /** A group's first components, which have extra work, are distinguished. This many are. */
    public static final int DISTINGUISHED = 3;

    /** The most components in a group. */
    public static final int MAX_WIDTH = 256;
    /** The most components in all groups together. */
    public static final int MAX_COMPONENTS = 1 << 24;

    private final int groups;
    private final int width;
    /** In order of first use, so that equal arrangements have equal arrays. */
    private final String[] names;

    /** Positions among the names. Two bytes each keep more of a large arrangement in the processor's cache. */
    private final char[] slots;

    Arrangement(int groups, int width, IntFunction<String> deviceOfSlot) {
        checkShape(groups, width);
        this.groups = groups;
        this.width = width;
        this.slots = new char[groups * width];
        Map<String, Integer> ids = new LinkedHashMap<>();
        for (int slot = 0; slot < slots.length; slot++) {
            int id = ids.computeIfAbsent(Objects.requireNonNull(deviceOfSlot.apply(slot)), name -> ids.size());
            if (id == Hierarchy.MAX_DEVICES) {
                throw new IllegalArgumentException("there are more than " + Hierarchy.MAX_DEVICES + " devices");
            }
            slots[slot] = (char) id;
        }
        this.names = ids.keySet().toArray(String[]::new);
    }

    /** From each group's device names, as {@link #toLists} gives them. All groups have the same width. */
    public static Arrangement of(List<? extends List<String>> groups) {
        List<List<String>> rows = List.copyOf(groups);
        int width = rows.isEmpty() ? 0 : rows.getFirst().size();
        for (int group = 0; group < rows.size(); group++) {
            if (rows.get(group).size() != width) {
                throw new IllegalArgumentException(
                        "group " + group + " has " + rows.get(group).size() + " components, but group 0 has " + width);
            }
        }
        return new Arrangement(
                rows.size(), width, slot -> rows.get(slot / width).get(slot % width));
    }

    static void checkShape(int groups, int width) {
        if (groups < 1) {
            throw new IllegalArgumentException("there must be at least 1 group, not " + groups);
        }
        if (width < 1 || width > MAX_WIDTH) {
            throw new IllegalArgumentException("the width must be from 1 to " + MAX_WIDTH + ", not " + width);
        }
        if ((long) groups * width > MAX_COMPONENTS) {
            throw new IllegalArgumentException(groups + " groups of " + width + " are more than " + MAX_COMPONENTS
                    + " components; use at most " + MAX_COMPONENTS / width + " groups");
        }
    }

    /** The number of groups. */
    public int groups() {
        return groups;
    }

    /** The number of components in each group. */
    public int width() {
        return width;
    }

    /** The group of whatever has this hash: the unsigned hash modulo the number of groups. */
    public int groupOf(long hash) {
        return (int) (Integer.bitCount(groups) == 1 ? hash & (groups - 1) : Long.remainderUnsigned(hash, groups));
    }

    /** The device of a group's component. Both count from 0. */
    public String device(int group, int index) {
        return names[slots[slot(group, index)]];
    }

    /** A group's devices, by the index of the component. */
    public List<String> group(int group) {
        return IntStream.range(0, width).mapToObj(index -> device(group, index)).toList();
    }

    /** Each group's devices, as {@link #of} takes them. */
    public List<List<String>> toLists() {
        return IntStream.range(0, groups).mapToObj(this::group).toList();
    }

    /** The devices that hold anything. */
    public List<String> devices() {
        return List.of(names);
    }

    /** Splits each group g into g and g + {@link #groups}, both on g's devices. So no hash changes its devices. */
    public Arrangement doubled() {
        return new Arrangement(2 * groups, width, slot -> nameAt(slot % slots.length));
    }

    /**
     * The arrangement after these moves.
     *
     * @throws IllegalArgumentException if a component is not where its move starts
     */
    public Arrangement with(Collection<Move> moves) {
        String[] devices = new String[slots.length];
        Arrays.setAll(devices, this::nameAt);
        for (Move move : moves) {
            int slot = slot(move.group(), move.index());
            if (!devices[slot].equals(move.from())) {
                throw new IllegalArgumentException(move + " does not start at '" + devices[slot] + "'");
            }
            devices[slot] = move.to();
        }
        return new Arrangement(groups, width, slot -> devices[slot]);
    }

    /** Every difference from {@code target}, in no safe order: {@link TransitionGuide} gives one. */
    public List<Move> movesTo(Arrangement target) {
        checkSameShape(target);
        return IntStream.range(0, slots.length)
                .filter(slot -> !nameAt(slot).equals(target.nameAt(slot)))
                .mapToObj(slot -> new Move(slot / width, slot % width, nameAt(slot), target.nameAt(slot)))
                .toList();
    }

    void checkSameShape(Arrangement other) {
        if (groups != other.groups || width != other.width) {
            throw new IllegalArgumentException("one arrangement has " + groups + " groups of " + width + ", the other "
                    + other.groups + " of " + other.width);
        }
    }

    /** For each component, group by group, the number that {@code idOfName} gives its device. */
    int[] ids(ToIntFunction<String> idOfName) {
        int[] ids = Arrays.stream(names).mapToInt(idOfName).toArray();
        return IntStream.range(0, slots.length).map(slot -> ids[slots[slot]]).toArray();
    }

    private String nameAt(int slot) {
        return names[slots[slot]];
    }

    private int slot(int group, int index) {
        return Objects.checkIndex(group, groups) * width + Objects.checkIndex(index, width);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Arrangement that
                && width == that.width
                && Arrays.equals(names, that.names)
                && Arrays.equals(slots, that.slots);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(names) + Arrays.hashCode(slots);
    }

    @Override
    public String toString() {
        return slots.length <= 256
                ? toLists().toString()
                : groups + " groups of " + width + " on " + names.length + " devices";
    }
}
