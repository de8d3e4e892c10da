package io.onefold.balancer;

import io.onefold.balancer.internal.model.Hierarchy;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The servers of a system. Immutable. The order in which servers and devices are listed affects no result. */
public final class Topology {

    private final List<Server> servers;
    private final Hierarchy hierarchy;

    /** Throws {@link IllegalArgumentException} if there is no server, a name is used twice, or there are over 65,536 devices. */
    public Topology(List<Server> servers) {
        this.servers = List.copyOf(servers);
        this.hierarchy = new Hierarchy(this.servers);
    }

    /** The servers, in the order given. */
    public List<Server> servers() {
        return servers;
    }

    /** The server that holds a device, or nothing if the device is not in this topology. */
    public Optional<Server> serverOf(String device) {
        int id = hierarchy.deviceNamed(device);
        return id == Hierarchy.NONE ? Optional.empty() : Optional.of(hierarchy.server(hierarchy.serverOf(id)));
    }

    /** The sum over all devices. */
    public long capacityBytes() {
        return hierarchy.totalCapacity();
    }

    Hierarchy hierarchy() {
        return hierarchy;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Topology topology && servers.equals(topology.servers);
    }

    @Override
    public int hashCode() {
        return servers.hashCode();
    }

    @Override
    public String toString() {
        return servers.toString();
    }
}
