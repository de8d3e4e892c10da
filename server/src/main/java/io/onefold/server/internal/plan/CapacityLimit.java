package io.onefold.server.internal.plan;

import io.onefold.balancer.Arrangement;
import io.onefold.balancer.Assessment;
import io.onefold.balancer.Planner;
import io.onefold.balancer.Rules;
import io.onefold.balancer.Topology;
import java.util.List;

/**
 * What keeps the utilization below 100%.
 *
 * @param cause {@code maxPerServer} or {@code groups}, whichever wastes more, or {@code nothing}
 * @param fullest the servers or devices that fill first
 * @param saturated the servers that have room, but hold all of every group that the limit allows
 * @param withTwiceTheGroups the utilization then
 * @param withOneMorePerServer the utilization if the limit were one higher
 */
public record CapacityLimit(
        String cause,
        List<String> fullest,
        List<String> saturated,
        double withTwiceTheGroups,
        double withOneMorePerServer) {
    static final String NOTHING = "nothing";
    static final String GROUPS = "groups";
    static final String MAX_PER_SERVER = "maxPerServer";

    static CapacityLimit of(
            Topology topology,
            Arrangement arrangement,
            Assessment assessment,
            int maxPerServer,
            List<ServerLoad> servers) {
        int groups = arrangement.groups();
        int width = arrangement.width();
        List<ServerLoad> saturated = servers.stream()
                .filter(server -> maxPerServer < width && server.components() == maxPerServer * groups)
                .filter(server -> assessment.shareFilled(server.components() + 1, server.capacityBytes()) <= 1)
                .toList();
        double wastedBytes = topology.capacityBytes() * (1 - assessment.utilization());
        double byLimitBytes = saturated.stream()
                .mapToDouble(server -> server.capacityBytes() * (1 - server.utilization()))
                .sum();
        String cause = byLimitBytes > wastedBytes / 2 ? MAX_PER_SERVER : GROUPS;
        int twice = 2 * groups * width <= Arrangement.MAX_COMPONENTS ? 2 * groups : groups;
        return new CapacityLimit(
                assessment.usableBytes() == topology.capacityBytes() ? NOTHING : cause,
                assessment.fullestDevices(),
                saturated.stream().map(ServerLoad::name).toList(),
                new Planner(Rules.minimal(maxPerServer)).bestUtilization(topology, twice, width),
                new Planner(Rules.minimal(maxPerServer + 1)).bestUtilization(topology, groups, width));
    }
}
