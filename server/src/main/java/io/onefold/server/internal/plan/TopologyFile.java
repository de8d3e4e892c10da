package io.onefold.server.internal.plan;

import io.onefold.balancer.Device;
import io.onefold.balancer.Server;
import io.onefold.balancer.Topology;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * The input of {@code onefold plan}. In the topology, a listed device is named SERVER/DEVICE, so that every server may
 * have an {@code sda}.
 *
 * @param ignoredKeys which may be misspelled
 */
public record TopologyFile(
        Topology topology, OptionalInt groups, OptionalInt width, OptionalInt maxPerServer, List<String> ignoredKeys) {
    /** No real system has devices that differ so much. */
    private static final long IMPLAUSIBLE_RATIO = 1_000_000;

    public static TopologyFile parse(Value root, ToLongFunction<String> sizes) throws IOException {
        List<Value> entries = root.get("servers").list();
        Set<String> ignored = root.keysOtherThan("name", "groups", "width", "maxPerServer", "servers")
                .collect(Collectors.toCollection(TreeSet::new));
        List<Server> servers = new ArrayList<>();
        for (Value entry : entries) {
            String name = entry.get("name").name();
            Value rack = entry.get("rack");
            servers.add(new Server(name, rack.isGiven() ? rack.text() : "", devices(entry, name, sizes, ignored)));
            entry.keysOtherThan("name", "rack", "capacity", "devices").forEach(ignored::add);
        }
        try {
            return new TopologyFile(
                    new Topology(servers),
                    count(root, "groups"),
                    count(root, "width"),
                    count(root, "maxPerServer"),
                    List.copyOf(ignored));
        } catch (IllegalArgumentException e) {
            throw root.wrong("is not a topology: " + e.getMessage());
        }
    }

    /** What is allowed, but probably not meant. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (!ignoredKeys.isEmpty()) {
            warnings.add("ignoring the unknown " + (ignoredKeys.size() == 1 ? "key '" : "keys '")
                    + String.join("', '", ignoredKeys) + "'");
        }
        List<Device> rising = topology.servers().stream()
                .flatMap(server -> server.devices().stream())
                .sorted(Comparator.comparingLong(Device::capacityBytes))
                .toList();
        Device least = rising.getFirst();
        if (least.capacityBytes() < rising.getLast().capacityBytes() / IMPLAUSIBLE_RATIO) {
            warnings.add("'" + least.name() + "' has only " + Text.size(least.capacityBytes()) + ", beside "
                    + Text.size(rising.getLast().capacityBytes()) + "; a size without a unit counts bytes");
        }
        return warnings;
    }

    static String deviceName(String server, String device) {
        return server + "/" + device;
    }

    /** The name as in the file. A server that lists no devices is its own. */
    static String shortName(Server server, String device) {
        return device.equals(server.name())
                ? device
                : device.substring(server.name().length() + 1);
    }

    private static List<Device> devices(Value server, String name, ToLongFunction<String> sizes, Set<String> ignored)
            throws InputException {
        Value capacity = server.get("capacity");
        Value listed = server.get("devices");
        if (capacity.isGiven() == listed.isGiven()) {
            throw server.wrong(
                    "('" + name + "') needs either a capacity or devices" + (listed.isGiven() ? ", not both" : ""));
        }
        if (capacity.isGiven()) {
            return List.of(new Device(name, size(capacity, sizes)));
        }
        List<Device> devices = new ArrayList<>();
        for (Value device : listed.list()) {
            devices.add(new Device(deviceName(name, device.get("name").name()), size(device.get("capacity"), sizes)));
            device.keysOtherThan("name", "capacity").forEach(ignored::add);
        }
        return devices;
    }

    private static long size(Value value, ToLongFunction<String> sizes) throws InputException {
        String text = value.text();
        long bytes;
        try {
            bytes = sizes.applyAsLong(text);
        } catch (IllegalArgumentException e) {
            throw value.wrong("is wrong: " + e.getMessage());
        }
        if (bytes == 0) {
            throw value.wrong("must be above 0; to empty a server or device, leave it out");
        }
        return bytes;
    }

    private static OptionalInt count(Value root, String key) throws InputException {
        Value value = root.get(key);
        return value.isGiven() ? OptionalInt.of(value.count()) : OptionalInt.empty();
    }
}
