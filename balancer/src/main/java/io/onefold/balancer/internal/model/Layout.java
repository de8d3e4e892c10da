package io.onefold.balancer.internal.model;

import java.util.Arrays;
import java.util.SplittableRandom;

/** An arrangement under construction: each slot's device, and each device's slots. */
public final class Layout {
    private final int[] deviceOf;
    private final int[] position;
    private final int[][] slotsOn;
    private final int[] load;

    /** Lists each device's slots in a random order, lest all devices give away the same groups. */
    public Layout(int devices, int[] deviceOfSlot, SplittableRandom random) {
        deviceOf = deviceOfSlot.clone();
        position = new int[deviceOf.length];
        slotsOn = new int[devices][4];
        load = new int[devices];
        for (int slot : shuffled(deviceOf.length, random)) {
            append(slot, deviceOf[slot]);
        }
    }

    /** The numbers below {@code count}, in a random order. */
    public static int[] shuffled(int count, SplittableRandom random) {
        int[] order = new int[count];
        for (int next = 0; next < count; next++) {
            int other = random.nextInt(next + 1);
            order[next] = order[other];
            order[other] = next;
        }
        return order;
    }

    public int deviceOf(int slot) {
        return deviceOf[slot];
    }

    public int load(int device) {
        return load[device];
    }

    public int slotOn(int device, int position) {
        return slotsOn[device][position];
    }

    /** The slot comes last on its new device, and the last one of its old device takes its position. */
    public void move(int slot, int to) {
        int from = deviceOf[slot];
        int last = slotsOn[from][--load[from]];
        slotsOn[from][position[slot]] = last;
        position[last] = position[slot];
        append(slot, to);
    }

    public int[] devices() {
        return deviceOf.clone();
    }

    private void append(int slot, int device) {
        if (load[device] == slotsOn[device].length) {
            slotsOn[device] = Arrays.copyOf(slotsOn[device], 2 * load[device]);
        }
        deviceOf[slot] = device;
        position[slot] = load[device];
        slotsOn[device][load[device]++] = slot;
    }
}
