package io.onefold.balancer.internal.climb;

import io.onefold.balancer.Arrangement;
import io.onefold.balancer.Level;
import io.onefold.balancer.RackPolicy;
import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.model.Origin;
import io.onefold.balancer.internal.model.Problem;

/** What moving one component does to the dimensions that depend on its group. One instance is reused for speed. */
final class GroupEffect {
    /** A change of server, beside which a change of device counts 1. */
    static final int TRANSFER = 8;

    /** Outweighs all that a few moves can change in how closely a group gathers. */
    private static final int ANOTHER_RACK = 8 * Arrangement.MAX_WIDTH;

    private final Hierarchy hierarchy;
    private final Origin origin;
    private final RackPolicy policy;
    private final int width;
    private final int limit;
    private int overLimit;
    private int deviceSharing;
    private int serverSharing;
    private int racks;
    private int distinguishedSharing;
    private int transfers;
    private int counterpart;

    GroupEffect(Problem problem) {
        this.hierarchy = problem.hierarchy();
        this.origin = problem.origin();
        this.policy = problem.racks();
        this.width = problem.width();
        this.limit = problem.limit();
    }

    void measure(int[] deviceOf, int slot, int to) {
        int from = deviceOf[slot];
        int first = slot - slot % width;
        int fromServer = hierarchy.serverOf(from);
        int toServer = hierarchy.serverOf(to);
        int onFromServer = 0;
        int onToServer = 0;
        deviceSharing = 0;
        distinguishedSharing = 0;
        counterpart = Hierarchy.NONE;
        for (int other = first; other < first + width; other++) {
            int device = deviceOf[other];
            int server = hierarchy.serverOf(device);
            if ((server == fromServer || server == toServer) && other != slot) {
                onFromServer += server == fromServer ? 1 : 0;
                onToServer += server == toServer ? 1 : 0;
                int sharing = (device == to ? 1 : 0) - (device == from ? 1 : 0);
                deviceSharing += sharing;
                boolean distinguished = other - first < Arrangement.DISTINGUISHED;
                if (distinguished != slot - first < Arrangement.DISTINGUISHED) {
                    counterpart = device == to ? other : counterpart;
                } else if (distinguished) {
                    distinguishedSharing += sharing;
                }
            }
        }
        serverSharing = onToServer - onFromServer;
        overLimit = (onToServer >= limit ? 1 : 0) - (onFromServer >= limit ? 1 : 0);
        racks = policy == RackPolicy.ANY
                ? 0
                : rackChange(deviceOf, first, hierarchy.rackOf(from), hierarchy.rackOf(to));
        transfers = transferCost(slot, to) - transferCost(slot, from);
    }

    private int rackChange(int[] deviceOf, int first, int fromRack, int toRack) {
        if (fromRack == toRack) {
            return 0;
        }
        int inFromRack = 0;
        int inToRack = 0;
        for (int slot = first; slot < first + width; slot++) {
            int rack = hierarchy.rackOf(deviceOf[slot]);
            inFromRack += rack == fromRack ? 1 : 0;
            inToRack += rack == toRack ? 1 : 0;
        }
        return rackCost(inToRack) - rackCost(inFromRack - 1);
    }

    /** Gathering counts a little even before a rack is left altogether, or no single swap could make a start. */
    private int rackCost(int others) {
        if (policy == RackPolicy.SPREAD) {
            return others;
        }
        return others == 0 ? ANOTHER_RACK : -others;
    }

    /** How many others of the slot's group are on the unit that holds a device. */
    int others(int[] deviceOf, int slot, Level level, int device) {
        int unit = hierarchy.unitOf(level, device);
        int first = slot - slot % width;
        int count = 0;
        for (int other = first; other < first + width; other++) {
            count += other != slot && hierarchy.unitOf(level, deviceOf[other]) == unit ? 1 : 0;
        }
        return count;
    }

    int transferCost(int slot, int device) {
        return (origin.server(slot) == hierarchy.serverOf(device) ? 0 : TRANSFER)
                + (origin.device(slot) == device ? 0 : 1);
    }

    int on(Dimension dimension) {
        return switch (dimension) {
            case LIMIT -> overLimit;
            case DEVICE_SHARING -> deviceSharing;
            case SERVER_SHARING -> serverSharing;
            case RACKS -> racks;
            case DISTINGUISHED_SHARING -> distinguishedSharing;
            case TRANSFERS -> transfers;
            default -> 0;
        };
    }

    void addTo(long[] change) {
        change[Dimension.LIMIT.place()] += overLimit;
        change[Dimension.DEVICE_SHARING.place()] += deviceSharing;
        change[Dimension.SERVER_SHARING.place()] += serverSharing;
        change[Dimension.RACKS.place()] += racks;
        change[Dimension.DISTINGUISHED_SHARING.place()] += distinguishedSharing;
        change[Dimension.TRANSFERS.place()] += transfers;
    }

    /** One number that orders effects as the dimensions do. */
    long rank() {
        return ((long) overLimit << 50)
                + ((long) deviceSharing << 40)
                + ((long) serverSharing << 30)
                + ((long) racks << 16)
                + ((long) distinguishedSharing << 8)
                + transfers;
    }

    /** A component of the group at the destination that is distinguished if the moving one is not, or the reverse. */
    int counterpart() {
        return counterpart;
    }
}
