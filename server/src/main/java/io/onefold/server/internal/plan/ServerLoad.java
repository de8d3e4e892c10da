package io.onefold.server.internal.plan;

import io.onefold.balancer.Assessment;
import io.onefold.balancer.Server;
import java.util.List;

/**
 * One server in a plan.
 *
 * @param utilization the share that is used when the system is full
 * @param received the components that come from other servers
 * @param sent those that go to other servers
 * @param devices empty if the file lists none
 */
public record ServerLoad(
        String name,
        String rack,
        long capacityBytes,
        double utilization,
        int components,
        int distinguished,
        int received,
        int sent,
        List<DeviceLoad> devices) {
    public record DeviceLoad(String name, long capacityBytes, double utilization, int components, int distinguished) {}

    static ServerLoad of(Server server, Assessment assessment, int received, int sent) {
        List<DeviceLoad> devices = server.devices().stream()
                .map(device -> new DeviceLoad(
                        TopologyFile.shortName(server, device.name()),
                        device.capacityBytes(),
                        assessment.shareFilled(assessment.componentsOn(device.name()), device.capacityBytes()),
                        assessment.componentsOn(device.name()),
                        assessment.distinguishedOn(device.name())))
                .toList();
        int components = devices.stream().mapToInt(DeviceLoad::components).sum();
        return new ServerLoad(
                server.name(),
                server.rack(),
                server.capacityBytes(),
                assessment.shareFilled(components, server.capacityBytes()),
                components,
                devices.stream().mapToInt(DeviceLoad::distinguished).sum(),
                received,
                sent,
                server.devices().getFirst().name().equals(server.name()) ? List.of() : devices);
    }
}
