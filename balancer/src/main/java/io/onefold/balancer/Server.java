package io.onefold.balancer;

import java.util.List;
import java.util.Objects;

/** A machine and its devices. Where racks are unknown, give all servers the same one, which may be empty. */
public record Server(String name, String rack, List<Device> devices) {
    /** Throws {@link IllegalArgumentException} if the name is blank or there is no device. */
    public Server {
        Objects.requireNonNull(rack, "rack");
        devices = List.copyOf(devices);
        if (name.isBlank()) {
            throw new IllegalArgumentException("a server needs a name");
        }
        if (devices.isEmpty()) {
            throw new IllegalArgumentException("server '" + name + "' has no devices");
        }
    }

    /** A server with one device, which has the server's name. */
    public static Server of(String name, String rack, long capacityBytes) {
        return new Server(name, rack, List.of(new Device(name, capacityBytes)));
    }

    /** The sum over its devices. */
    public long capacityBytes() {
        return devices.stream().mapToLong(Device::capacityBytes).reduce(0, Math::addExact);
    }
}
