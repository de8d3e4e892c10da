package io.onefold.balancer.internal.exact;

import io.onefold.balancer.RackPolicy;
import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.model.Layout;
import io.onefold.balancer.internal.model.Origin;
import io.onefold.balancer.internal.model.Problem;
import java.util.stream.IntStream;

/**
 * What it costs to have one component on a device, given the rest of its group. The cost never falls as the group
 * gathers on a device, server or rack, which makes a group's best devices a greedy choice.
 */
final class PlaceCost {
    static final long FORBIDDEN = Long.MAX_VALUE / 4;

    private static final long NEW_DEVICE = 1;
    /** Outweighs a new device for each move of the longest possible chain. */
    private static final long NEW_SERVER = 2L * Hierarchy.MAX_DEVICES;

    private static final long RACK = NEW_SERVER << 9;
    private static final long SHARED_SERVER = RACK << 9;
    private static final long SHARED_DEVICE = SHARED_SERVER << 9;

    /** No device costs less than this, except the {@link #bargain}s. */
    static final long FLOOR = NEW_SERVER + NEW_DEVICE;

    private final Hierarchy hierarchy;
    private final Origin origin;
    private final int width;
    private final int limit;
    private final boolean minimal;
    private final RackPolicy racks;
    private final int[] homeRacks;
    private final int[] onDevice;
    private final int[] onServer;
    private final int[] onRack;
    private final int[] wasOnDevice;
    private final int[] wasOnServer;
    private final int[] counted;
    private final int[] bargains;
    private int countedSize;
    private int group = Hierarchy.NONE;

    PlaceCost(Problem problem, int[] homeRacks) {
        this.hierarchy = problem.hierarchy();
        this.origin = problem.origin();
        this.width = problem.width();
        this.limit = problem.limit();
        this.minimal = problem.rules().minimal();
        this.racks = problem.racks();
        this.homeRacks = homeRacks;
        this.onDevice = new int[hierarchy.devices()];
        this.onServer = new int[hierarchy.servers()];
        this.onRack = new int[hierarchy.racks()];
        this.wasOnDevice = new int[hierarchy.devices()];
        this.wasOnServer = new int[hierarchy.servers()];
        this.counted = new int[width];
        this.bargains = new int[width + width * mostDevices(hierarchy)];
    }

    private static int mostDevices(Hierarchy hierarchy) {
        return IntStream.range(0, hierarchy.servers())
                .map(server -> hierarchy.firstDevice(server + 1) - hierarchy.firstDevice(server))
                .max()
                .orElseThrow();
    }

    /** Turns to a group of which nothing is placed yet. */
    void begin(int nextGroup) {
        while (countedSize > 0) {
            count(counted[--countedSize], -1);
        }
        if (group != Hierarchy.NONE) {
            countOrigin(-1);
        }
        group = nextGroup;
        countOrigin(1);
    }

    void add(int device) {
        counted[countedSize++] = device;
        count(device, 1);
    }

    /** Turns to a slot whose fellows lie as in the layout, and returns what its own device costs. */
    long consider(Layout layout, int slot) {
        begin(slot / width);
        for (int other = group * width; other < (group + 1) * width; other++) {
            if (other != slot) {
                add(layout.deviceOf(other));
            }
        }
        return of(layout.deviceOf(slot));
    }

    long of(int device) {
        int server = hierarchy.serverOf(device);
        if (onServer[server] >= limit) {
            return FORBIDDEN;
        }
        long transfer = (onServer[server] < wasOnServer[server] ? 0 : NEW_SERVER)
                + (onDevice[device] < wasOnDevice[device] ? 0 : NEW_DEVICE);
        return minimal
                ? transfer
                : transfer
                        + rackCost(hierarchy.rackOf(device))
                        + onServer[server] * SHARED_SERVER
                        + onDevice[device] * SHARED_DEVICE;
    }

    private long rackCost(int rack) {
        return switch (racks) {
            case ANY -> 0;
            case SPREAD -> onRack[rack] * RACK;
            case TOGETHER -> rack == homeRacks[group] ? 0 : RACK;
        };
    }

    /** Lists the devices that would save a transfer, some perhaps twice, and returns their number. */
    int findBargains() {
        int count = 0;
        for (int slot = group * width; slot < (group + 1) * width; slot++) {
            int server = origin.server(slot);
            int was = origin.device(slot);
            if (server != Hierarchy.NONE && onServer[server] < wasOnServer[server]) {
                for (int device = hierarchy.firstDevice(server); device < hierarchy.firstDevice(server + 1); device++) {
                    bargains[count++] = device;
                }
            } else if (was != Hierarchy.NONE && onDevice[was] < wasOnDevice[was]) {
                bargains[count++] = was;
            }
        }
        return count;
    }

    int bargain(int position) {
        return bargains[position];
    }

    private void count(int device, int change) {
        onDevice[device] += change;
        onServer[hierarchy.serverOf(device)] += change;
        onRack[hierarchy.rackOf(device)] += change;
    }

    private void countOrigin(int change) {
        for (int slot = group * width; slot < (group + 1) * width; slot++) {
            if (origin.device(slot) != Hierarchy.NONE) {
                wasOnDevice[origin.device(slot)] += change;
            }
            if (origin.server(slot) != Hierarchy.NONE) {
                wasOnServer[origin.server(slot)] += change;
            }
        }
    }
}
