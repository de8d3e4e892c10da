package io.onefold.benchmarks.balancing;

import io.onefold.balancer.Arrangement;
import io.onefold.balancer.Assessment;
import io.onefold.balancer.Level;
import io.onefold.balancer.Plan;
import io.onefold.balancer.RackPolicy;
import io.onefold.balancer.Rules;
import io.onefold.balancer.Topology;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** What the plans achieve, and how many transfers they take. These figures are the same on every machine. */
final class Quality {
    private Quality() {}

    static void scenarios() {
        Report.header("scenario", "score", "utilization", "transfers", "most distinguished / ideal");
        for (Scenario scenario :
                List.of(Scenario.addingServers(), Scenario.addingRacks(), Scenario.removingServers())) {
            for (Rules rules : List.of(Rules.minimal(1), Rules.full(1))) {
                List<Plan> plans = scenario.plans(rules);
                double utilization = 0;
                double skew = 0;
                for (int step = 0; step < plans.size(); step++) {
                    Topology topology = scenario.steps().get(step);
                    utilization += new Assessment(topology, plans.get(step).arrangement()).utilization() / plans.size();
                    skew = Math.max(
                            skew, distinguishedSkew(topology, plans.get(step).arrangement()));
                }
                Report.row(
                        scenario.name(),
                        rules.minimal() ? "minimal" : "full",
                        Report.percent(utilization),
                        transfers(plans),
                        skew);
            }
        }
    }

    static void racks() {
        Report.header("racks", "transfers", "groups in one rack", "racks per group", "most in one rack");
        Scenario scenario = Scenario.addingRacks();
        for (RackPolicy policy : RackPolicy.values()) {
            List<Plan> plans = scenario.plans(new Rules(1, policy, false));
            Topology topology = scenario.steps().getLast();
            Arrangement last = plans.getLast().arrangement();
            long[] racks = last.toLists().stream()
                    .mapToLong(group -> group.stream()
                            .map(device ->
                                    topology.serverOf(device).orElseThrow().rack())
                            .distinct()
                            .count())
                    .toArray();
            Report.row(
                    policy.name().toLowerCase(Locale.ROOT),
                    transfers(plans),
                    Report.percent((double) Arrays.stream(racks)
                                    .filter(count -> count == 1)
                                    .count()
                            / racks.length),
                    Arrays.stream(racks).average().orElseThrow(),
                    new Assessment(topology, last).mostShared(Level.RACK));
        }
    }

    static double distinguishedSkew(Topology topology, Arrangement arrangement) {
        Assessment assessment = new Assessment(topology, arrangement);
        int most = topology.servers().stream()
                .mapToInt(server -> server.devices().stream()
                        .mapToInt(device -> assessment.distinguishedOn(device.name()))
                        .sum())
                .max()
                .orElseThrow();
        return (double) most / assessment.idealDistinguished();
    }

    private static int transfers(List<Plan> plans) {
        return plans.stream().mapToInt(Plan::transfers).sum();
    }
}
