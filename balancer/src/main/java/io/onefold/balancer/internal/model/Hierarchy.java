package io.onefold.balancer.internal.model;

import io.onefold.balancer.Device;
import io.onefold.balancer.Level;
import io.onefold.balancer.Server;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A topology with its devices, servers and racks numbered in the order of their names. */
public final class Hierarchy {
    public static final int MAX_DEVICES = 1 << 16;
    public static final int NONE = -1;

    private final List<Server> servers;
    private final List<Device> devices = new ArrayList<>();
    private final Map<String, Integer> deviceIds = new HashMap<>();
    private final Map<String, Integer> serverIds = new HashMap<>();
    private final Map<String, Integer> rackIds = new HashMap<>();
    private final int[] serverOf;
    private final int[] rackOf;
    private final int[] firstDevice;
    private final long[] serverCapacity;
    private long totalCapacity;

    public Hierarchy(List<Server> listed) {
        long count =
                listed.stream().mapToLong(server -> server.devices().size()).sum();
        if (count == 0 || count > MAX_DEVICES) {
            throw new IllegalArgumentException(
                    count == 0
                            ? "there are no servers"
                            : "there are " + count + " devices; the most is " + MAX_DEVICES);
        }
        servers = listed.stream().sorted(Comparator.comparing(Server::name)).toList();
        serverOf = new int[(int) count];
        rackOf = new int[(int) count];
        firstDevice = new int[servers.size() + 1];
        serverCapacity = new long[servers.size()];
        for (Server server : servers) {
            if (serverIds.putIfAbsent(server.name(), serverIds.size()) != null) {
                throw new IllegalArgumentException("two servers are named '" + server.name() + "'");
            }
            rackIds.putIfAbsent(server.rack(), rackIds.size());
        }
        for (int server = 0; server < servers.size(); server++) {
            for (Device device : servers.get(server).devices().stream()
                    .sorted(Comparator.comparing(Device::name))
                    .toList()) {
                add(server, device);
            }
            firstDevice[server + 1] = devices.size();
        }
    }

    private void add(int server, Device device) {
        if (deviceIds.putIfAbsent(device.name(), devices.size()) != null) {
            throw new IllegalArgumentException("two devices are named '" + device.name() + "'");
        }
        if (device.capacityBytes() > Long.MAX_VALUE - totalCapacity) {
            throw new IllegalArgumentException("the capacities add up to 8 EiB or more");
        }
        serverOf[devices.size()] = server;
        rackOf[devices.size()] = rackIds.getOrDefault(servers.get(server).rack(), NONE);
        serverCapacity[server] += device.capacityBytes();
        totalCapacity += device.capacityBytes();
        devices.add(device);
    }

    public int devices() {
        return serverOf.length;
    }

    public int servers() {
        return serverCapacity.length;
    }

    public int racks() {
        return rackIds.size();
    }

    public Server server(int server) {
        return servers.get(server);
    }

    public int serverOf(int device) {
        return serverOf[device];
    }

    public int rackOf(int device) {
        return rackOf[device];
    }

    public int unitOf(Level level, int device) {
        return switch (level) {
            case DEVICE -> device;
            case SERVER -> serverOf[device];
            case RACK -> rackOf[device];
        };
    }

    /** A server's devices run from this one up to the next server's first. */
    public int firstDevice(int server) {
        return firstDevice[server];
    }

    public String nameOf(int device) {
        return devices.get(device).name();
    }

    public long capacity(int device) {
        return devices.get(device).capacityBytes();
    }

    public long serverCapacity(int server) {
        return serverCapacity[server];
    }

    public long totalCapacity() {
        return totalCapacity;
    }

    public int deviceNamed(String name) {
        return deviceIds.getOrDefault(name, NONE);
    }

    public int requireDevice(String name) {
        int device = deviceNamed(name);
        if (device == NONE) {
            throw new IllegalArgumentException("the topology has no device '" + name + "'");
        }
        return device;
    }

    /** The server of the device with this name, or else the server with this name. */
    public int serverHolding(String name) {
        int device = deviceNamed(name);
        return device == NONE ? serverIds.getOrDefault(name, NONE) : serverOf[device];
    }

    /** The number of components on each device. Those on none of this hierarchy's are left out. */
    public int[] loads(int[] deviceOfSlot) {
        int[] loads = new int[devices()];
        for (int device : deviceOfSlot) {
            if (device >= 0 && device < loads.length) {
                loads[device]++;
            }
        }
        return loads;
    }

    public int[] perServer(int[] perDevice) {
        int[] sums = new int[servers()];
        for (int device = 0; device < perDevice.length; device++) {
            sums[serverOf[device]] += perDevice[device];
        }
        return sums;
    }

    /** The highest ratio of components to capacity, which sets the size of all components. */
    public Ratio fullest(int[] loads) {
        return IntStream.range(0, loads.length)
                .mapToObj(device -> new Ratio(loads[device], capacity(device)))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** How many components fit on each device at that ratio, or {@code most} if that is less. */
    public int[] fitting(Ratio ratio, int most) {
        return IntStream.range(0, devices())
                .map(device -> ratio.componentsIn(capacity(device), most))
                .toArray();
    }
}
