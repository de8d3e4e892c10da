package io.onefold.balancer.internal.climb;

import io.onefold.balancer.Arrangement;
import io.onefold.balancer.Level;
import io.onefold.balancer.internal.model.FairShare;
import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.model.Problem;
import io.onefold.balancer.internal.model.Ratio;
import java.util.Arrays;

/** The components and distinguished components on each device, server and rack, and the dimensions that rest on them. */
final class Counts {
    private final Hierarchy hierarchy;
    private final int[] quota;
    private final int ideal;
    private final int[] allowance;
    private final int[] load;
    private final int[] serverLoad;
    private final int[] rackLoad;
    private final int[] onDevice;
    private final int[] onServer;
    private final int[] onRack;

    Counts(Problem problem, int[] quota, int[] deviceOf) {
        this.hierarchy = problem.hierarchy();
        this.quota = quota;
        this.load = new int[hierarchy.devices()];
        this.serverLoad = new int[hierarchy.servers()];
        this.rackLoad = new int[hierarchy.racks()];
        this.onDevice = new int[hierarchy.devices()];
        this.onServer = new int[hierarchy.servers()];
        this.onRack = new int[hierarchy.racks()];
        for (int slot = 0; slot < deviceOf.length; slot++) {
            add(deviceOf[slot], slot % problem.width() < Arrangement.DISTINGUISHED, 1);
        }
        this.ideal = FairShare.level(serverLoad, Arrays.stream(onServer).sum());
        this.allowance = new int[load.length];
        for (int server = 0; server < serverLoad.length; server++) {
            int first = hierarchy.firstDevice(server);
            int end = hierarchy.firstDevice(server + 1);
            Arrays.fill(allowance, first, end, FairShare.level(Arrays.copyOfRange(load, first, end), ideal));
        }
    }

    /** The components on the unit that holds a device. */
    int load(Level level, int device) {
        return switch (level) {
            case DEVICE -> load[device];
            case SERVER -> serverLoad[hierarchy.serverOf(device)];
            case RACK -> rackLoad[hierarchy.rackOf(device)];
        };
    }

    int distinguishedOn(int device) {
        return onDevice[device];
    }

    /** Moves a component, and adds the effect to {@code change}, all but that on the loads per byte. */
    void move(int from, int to, boolean distinguished, long[] change) {
        add(from, distinguished, -1);
        change[Dimension.CAPACITY.place()] += (load[to] >= quota[to] ? 1 : 0) - (load[from] >= quota[from] ? 1 : 0);
        if (distinguished) {
            change[Dimension.DISTINGUISHED_PER_DEVICE.place()] += excess(to, 1) - excess(from, 1);
            change[Dimension.DISTINGUISHED_PER_SERVER.place()] +=
                    onServer[hierarchy.serverOf(to)] - onServer[hierarchy.serverOf(from)];
            change[Dimension.DISTINGUISHED_PER_RACK.place()] +=
                    onRack[hierarchy.rackOf(to)] - onRack[hierarchy.rackOf(from)];
        }
        add(to, distinguished, 1);
    }

    /** Whether one component more on {@code to}, and one less on {@code from}, would improve the dimension. */
    boolean wants(Dimension dimension, int from, int to) {
        return switch (dimension) {
            case CAPACITY -> load[from] > quota[from] && load[to] < quota[to];
            case SERVER_LOAD -> load[to] < quota[to] && loadChange(Level.SERVER, from, to) < 0;
            case DEVICE_LOAD -> load[to] < quota[to] && loadChange(Level.DEVICE, from, to) < 0;
            case DISTINGUISHED_PER_DEVICE -> canTrade(from, to) && excess(to, 1) < excess(from, 0);
            case DISTINGUISHED_PER_SERVER ->
                canTrade(from, to) && excess(to, 1) <= excess(from, 0) && serverGap(from, to) > 1;
            case DISTINGUISHED_PER_RACK ->
                canTrade(from, to)
                        && excess(to, 1) <= excess(from, 0)
                        && serverGap(from, to) > 0
                        && onRack[hierarchy.rackOf(from)] - onRack[hierarchy.rackOf(to)] > 1;
            default -> false;
        };
    }

    /** Whether a distinguished component would come to stay: within a server, or to one that far below the ideal. */
    boolean settles(int from, int to, int margin) {
        int source = hierarchy.serverOf(from);
        int destination = hierarchy.serverOf(to);
        return source == destination
                ? onServer[source] <= ideal
                : onServer[source] >= ideal && onServer[destination] < ideal - margin;
    }

    /** The sign of what one component's move between these devices does to the loads per byte. */
    int loadChange(Level level, int from, int to) {
        return hierarchy.unitOf(level, from) == hierarchy.unitOf(level, to)
                ? 0
                : ratio(level, to, 1).compareTo(ratio(level, from, 0));
    }

    private Ratio ratio(Level level, int device, int more) {
        int server = hierarchy.serverOf(device);
        return level == Level.DEVICE
                ? new Ratio(load[device] + more, hierarchy.capacity(device))
                : new Ratio(serverLoad[server] + more, hierarchy.serverCapacity(server));
    }

    private boolean canTrade(int from, int to) {
        return onDevice[from] > 0 && (onDevice[to] < load[to] || load[to] < quota[to]);
    }

    private int serverGap(int from, int to) {
        return onServer[hierarchy.serverOf(from)] - onServer[hierarchy.serverOf(to)];
    }

    private int excess(int device, int more) {
        return Math.max(0, onDevice[device] + more - allowance[device]);
    }

    private void add(int device, boolean distinguished, int count) {
        load[device] += count;
        serverLoad[hierarchy.serverOf(device)] += count;
        rackLoad[hierarchy.rackOf(device)] += count;
        if (distinguished) {
            onDevice[device] += count;
            onServer[hierarchy.serverOf(device)] += count;
            onRack[hierarchy.rackOf(device)] += count;
        }
    }
}
