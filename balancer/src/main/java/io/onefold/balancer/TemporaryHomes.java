package io.onefold.balancer;

import io.onefold.balancer.internal.failover.GroupDecision;
import io.onefold.balancer.internal.model.Hierarchy;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds temporary homes for the components of failed devices, and sends them back afterwards (Derrick's DistrBal). It
 * keeps no state, looks at one group, and never moves a component that is at home on a working device.
 */
public final class TemporaryHomes {
    private final Hierarchy hierarchy;
    private final Rules rules;
    private final long reserveBytes;

    /**
     * Temporary homes within one topology.
     *
     * @param rules a temporary home keeps to their limit per server. Raise it to rather share a server than go without.
     * @param reserveBytes a device with less free space than this is full
     */
    public TemporaryHomes(Topology topology, Rules rules, long reserveBytes) {
        if (reserveBytes < 1) {
            throw new IllegalArgumentException("reserveBytes must be at least 1, not " + reserveBytes);
        }
        this.hierarchy = topology.hierarchy();
        this.rules = rules;
        this.reserveBytes = reserveBytes;
    }

    /**
     * The group's next move: off a failed device, else back home, else off a temporary home that is full. There is none
     * if all is well, or if the group must wait. Ask again when a move ends, or a device fails, returns or fills.
     *
     * @param freeBytes of every working device; one that is left out has failed
     * @param receiving the devices to which a component is on its way; each takes one at a time
     */
    public Optional<Move> next(GroupView group, Map<String, Long> freeBytes, Set<String> receiving) {
        return group.moving()
                ? Optional.empty()
                : new GroupDecision(hierarchy, rules, reserveBytes, group, freeBytes, receiving).next();
    }
}
