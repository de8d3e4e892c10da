package io.onefold.balancer.internal.model;

import java.util.Arrays;

/** Where each component is before a plan. Its device, or its server too, may be {@link Hierarchy#NONE}. */
public final class Origin {
    private final int[] devices;
    private final int[] servers;

    public Origin(int[] devices, int[] servers) {
        this.devices = devices;
        this.servers = servers;
    }

    public static Origin nowhere(int components) {
        int[] none = new int[components];
        Arrays.fill(none, Hierarchy.NONE);
        return new Origin(none, none);
    }

    public int device(int slot) {
        return devices[slot];
    }

    public int server(int slot) {
        return servers[slot];
    }

    public int[] devices() {
        return devices.clone();
    }
}
