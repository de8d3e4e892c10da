package io.onefold.server.internal.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.onefold.balancer.Arrangement;
import io.onefold.balancer.Assessment;
import io.onefold.balancer.Level;
import io.onefold.balancer.Move;
import io.onefold.balancer.Plan;
import io.onefold.balancer.Server;
import io.onefold.balancer.Topology;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * All that {@code onefold plan} says.
 *
 * @param usableBytes parity included
 * @param dataBytes without parity
 * @param removed the servers of the earlier plan that are not in the topology
 * @param arrangement each group's servers
 * @param devices each group's devices on those servers, if any server lists devices
 */
public record PlanReport(
        int groups,
        int width,
        int maxPerServer,
        int parity,
        long capacityBytes,
        long usableBytes,
        long dataBytes,
        long componentBytes,
        double utilization,
        CapacityLimit limit,
        Survives survives,
        int idealDistinguished,
        int transfers,
        int localMoves,
        List<String> removed,
        List<ServerLoad> servers,
        List<List<String>> arrangement,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<List<String>> devices) {

    /** How many of one kind may fail at once, whichever they are. */
    public record Survives(int devices, int servers, int racks) {}

    public static PlanReport of(
            Topology topology, Optional<Arrangement> earlier, Plan plan, int maxPerServer, int parity) {
        Arrangement planned = plan.arrangement();
        Assessment assessment = new Assessment(topology, planned);
        Function<String, String> serverOf =
                place -> topology.serverOf(place).map(Server::name).orElse(place);
        Map<String, Integer> received = new HashMap<>();
        Map<String, Integer> sent = new TreeMap<>();
        for (Move move : earlier.map(before -> before.movesTo(planned)).orElse(List.of())) {
            if (!serverOf.apply(move.from()).equals(serverOf.apply(move.to()))) {
                sent.merge(serverOf.apply(move.from()), 1, Integer::sum);
                received.merge(serverOf.apply(move.to()), 1, Integer::sum);
            }
        }
        List<ServerLoad> servers = topology.servers().stream()
                .map(server -> ServerLoad.of(
                        server,
                        assessment,
                        received.getOrDefault(server.name(), 0),
                        sent.getOrDefault(server.name(), 0)))
                .toList();
        Set<String> staying = servers.stream().map(ServerLoad::name).collect(Collectors.toSet());
        boolean listsDevices =
                servers.stream().anyMatch(server -> !server.devices().isEmpty());
        return new PlanReport(
                planned.groups(),
                planned.width(),
                maxPerServer,
                parity,
                topology.capacityBytes(),
                assessment.usableBytes(),
                assessment.usableBytes() / planned.width() * (planned.width() - parity),
                assessment.componentBytes(),
                assessment.utilization(),
                CapacityLimit.of(topology, planned, assessment, maxPerServer, servers),
                new Survives(
                        assessment.failuresSurvived(Level.DEVICE, parity),
                        assessment.failuresSurvived(Level.SERVER, parity),
                        assessment.failuresSurvived(Level.RACK, parity)),
                assessment.idealDistinguished(),
                plan.transfers(),
                plan.localMoves(),
                sent.keySet().stream().filter(name -> !staying.contains(name)).toList(),
                servers,
                rows(planned, serverOf),
                listsDevices
                        ? rows(
                                planned,
                                device -> TopologyFile.shortName(
                                        topology.serverOf(device).orElseThrow(), device))
                        : List.of());
    }

    private static List<List<String>> rows(Arrangement arrangement, Function<String, String> name) {
        return arrangement.toLists().stream()
                .map(group -> group.stream().map(name).toList())
                .toList();
    }
}
