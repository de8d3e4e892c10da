package io.onefold.balancer.internal.exact;

import io.onefold.balancer.RackPolicy;
import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.model.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Gives each group the rack to keep it in: where most of it is now, as long as that rack has room for another group. */
final class HomeRacks {
    private HomeRacks() {}

    private record Claim(int group, int rack, int components) {}

    /** Returns each group's rack, or nothing unless groups are to be kept together. */
    static int[] choose(Problem problem, int[] loads) {
        if (problem.racks() != RackPolicy.TOGETHER) {
            return new int[0];
        }
        int[] room = groupsPerRack(problem, loads);
        int[] homes = new int[problem.groups()];
        Arrays.fill(homes, Hierarchy.NONE);
        for (Claim claim : claims(problem)) {
            if (homes[claim.group()] == Hierarchy.NONE && room[claim.rack()] > 0) {
                homes[claim.group()] = claim.rack();
                room[claim.rack()]--;
            }
        }
        int rack = 0;
        for (int group = 0; group < homes.length; group++) {
            if (homes[group] == Hierarchy.NONE) {
                while (room[rack] == 0) {
                    rack++;
                }
                homes[group] = rack;
                room[rack]--;
            }
        }
        return homes;
    }

    /** The racks that each group lies on, summed. */
    static long touched(Problem problem, int[] devices) {
        return IntStream.range(0, problem.groups())
                .mapToLong(group -> Arrays.stream(devices, group * problem.width(), (group + 1) * problem.width())
                        .map(problem.hierarchy()::rackOf)
                        .distinct()
                        .count())
                .sum();
    }

    /** Whole groups, and one more for the racks with the largest remainders. */
    private static int[] groupsPerRack(Problem problem, int[] loads) {
        int[] components = new int[problem.hierarchy().racks()];
        for (int device = 0; device < loads.length; device++) {
            components[problem.hierarchy().rackOf(device)] += loads[device];
        }
        int[] groups =
                Arrays.stream(components).map(count -> count / problem.width()).toArray();
        IntStream.range(0, groups.length)
                .boxed()
                .sorted(Comparator.comparingInt(rack -> -(components[rack] % problem.width())))
                .limit(problem.groups() - Arrays.stream(groups).sum())
                .forEach(rack -> groups[rack]++);
        return groups;
    }

    /** The strongest first. */
    private static List<Claim> claims(Problem problem) {
        Hierarchy hierarchy = problem.hierarchy();
        List<Claim> claims = new ArrayList<>();
        for (int group = 0; group < problem.groups(); group++) {
            Map<Integer, Integer> perRack = new TreeMap<>();
            for (int slot = group * problem.width(); slot < (group + 1) * problem.width(); slot++) {
                int server = problem.origin().server(slot);
                if (server != Hierarchy.NONE) {
                    perRack.merge(hierarchy.rackOf(hierarchy.firstDevice(server)), 1, Integer::sum);
                }
            }
            for (Map.Entry<Integer, Integer> rack : perRack.entrySet()) {
                claims.add(new Claim(group, rack.getKey(), rack.getValue()));
            }
        }
        claims.sort(Comparator.comparingInt(claim -> -claim.components()));
        return claims;
    }
}
