package io.onefold.balancer;

import io.onefold.balancer.internal.model.FairShare;
import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.model.Ratio;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** How good an arrangement is on a topology. All components are taken to grow alike, until the first device is full. */
public final class Assessment {
    private final Hierarchy hierarchy;
    private final int width;
    private final int[] devices;
    private final int[] load;
    private final int[] distinguished;
    private final Ratio fullest;

    /** Throws {@link IllegalArgumentException} if the arrangement uses a device that is not in the topology. */
    public Assessment(Topology topology, Arrangement arrangement) {
        this.hierarchy = topology.hierarchy();
        this.width = arrangement.width();
        this.devices = arrangement.ids(hierarchy::requireDevice);
        this.load = hierarchy.loads(devices);
        this.fullest = hierarchy.fullest(load);
        this.distinguished = new int[load.length];
        for (int slot = 0; slot < devices.length; slot++) {
            if (slot % width < Arrangement.DISTINGUISHED) {
                distinguished[devices[slot]]++;
            }
        }
    }

    /** The size that each component can reach. */
    public long componentBytes() {
        return fullest.bytesOf(1);
    }

    /** What all components hold at that size, parity included. */
    public long usableBytes() {
        return fullest.bytesOf(devices.length);
    }

    /** The usable share of all capacity, from 0 to 1. */
    public double utilization() {
        return shareFilled(devices.length, hierarchy.totalCapacity());
    }

    /** The share of a capacity that so many components fill at that size, without its rounding to whole bytes. */
    public double shareFilled(int components, long capacityBytes) {
        return fullest.share(components, capacityBytes);
    }

    /** The devices that fill first, and so limit the capacity. */
    public List<String> fullestDevices() {
        return IntStream.range(0, load.length)
                .filter(device -> fullest.compareTo(new Ratio(load[device], hierarchy.capacity(device))) == 0)
                .mapToObj(hierarchy::nameOf)
                .toList();
    }

    /** How many components a device holds. */
    public int componentsOn(String device) {
        return load[hierarchy.requireDevice(device)];
    }

    /** How many of a device's components are {@linkplain Arrangement#DISTINGUISHED distinguished}. */
    public int distinguishedOn(String device) {
        return distinguished[hierarchy.requireDevice(device)];
    }

    /** An equal share per server of the distinguished components, rounded up, and raised where some cannot hold theirs. */
    public int idealDistinguished() {
        return FairShare.level(
                hierarchy.perServer(load), Arrays.stream(distinguished).sum());
    }

    /** The most components of one group that share a device, server or rack. */
    public int mostShared(Level level) {
        int most = 0;
        int[] counts = new int[load.length];
        for (int first = 0; first < devices.length; first += width) {
            most = Math.max(most, shares(level, first, counts)[width - 1]);
        }
        return most;
    }

    /** How many devices, servers or racks may fail, whichever they are, if a group can lose {@code parity} components. */
    public int failuresSurvived(Level level, int parity) {
        if (parity < 0 || parity >= width) {
            throw new IllegalArgumentException("the parity must be from 0 to " + (width - 1) + ", not " + parity);
        }
        int survived = parity;
        int[] counts = new int[load.length];
        for (int first = 0; first < devices.length; first += width) {
            int[] shares = shares(level, first, counts);
            int failures = 0;
            for (int lost = shares[width - 1]; lost <= parity; lost += shares[width - 1 - failures]) {
                failures++;
            }
            survived = Math.min(survived, failures);
        }
        return survived;
    }

    /** How many of a group's components each unit holds, in rising order. Leaves {@code counts} all zero. */
    private int[] shares(Level level, int firstSlot, int[] counts) {
        for (int index = 0; index < width; index++) {
            counts[hierarchy.unitOf(level, devices[firstSlot + index])]++;
        }
        int[] shares = new int[width];
        for (int index = 0; index < width; index++) {
            int unit = hierarchy.unitOf(level, devices[firstSlot + index]);
            shares[index] = counts[unit];
            counts[unit] = 0;
        }
        Arrays.sort(shares);
        return shares;
    }
}
