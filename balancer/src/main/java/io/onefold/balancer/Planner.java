package io.onefold.balancer;

import io.onefold.balancer.internal.climb.Climber;
import io.onefold.balancer.internal.exact.ExactPlacement;
import io.onefold.balancer.internal.model.Hierarchy;
import io.onefold.balancer.internal.model.Origin;
import io.onefold.balancer.internal.model.PlanCheck;
import io.onefold.balancer.internal.model.Problem;
import io.onefold.balancer.internal.model.Quotas;

/**
 * Says where the components of a healthy system belong (Derrick's CentrBal). Every plan has the best capacity that the
 * limit per server allows, and is checked before it is returned. Equal inputs give equal plans. Safe for many threads.
 *
 * {@snippet :
 * Planner planner = new Planner(Rules.full(1));
 * Arrangement present = planner.plan(topology, 256, 12).arrangement();
 * Plan next = planner.plan(largerTopology, present);
 * }
 */
public final class Planner {
    /** With this many components on the average device, rounding wastes about 1% of the capacity. */
    private static final int COMPONENTS_PER_DEVICE = 50;

    private final Rules rules;

    /** A planner that keeps to these rules. */
    public Planner(Rules rules) {
        this.rules = rules;
    }

    /** A power of two of groups that suits a system of this size. It grows with the system: double until you reach it. */
    public static int suggestedGroups(Topology topology, int width) {
        Arrangement.checkShape(1, width);
        int wanted = Math.ceilDiv(COMPONENTS_PER_DEVICE * topology.hierarchy().devices(), width);
        return Integer.highestOneBit(2 * wanted - 1);
    }

    /**
     * Plans a new system.
     *
     * @throws ImpossiblePlanException if there are too few servers for the limit
     */
    public Plan plan(Topology topology, int groups, int width) {
        Arrangement.checkShape(groups, width);
        Origin nowhere = Origin.nowhere(groups * width);
        return new Plan(solve(topology.hierarchy(), groups, width, nowhere).arrangement(), 0, 0);
    }

    /**
     * Plans a change. Devices of {@code present} that are not in the topology are emptied. In place of a device,
     * {@code present} may name a server, for a component whose device there is gone or unknown.
     *
     * @throws ImpossiblePlanException if there are too few servers for the limit
     */
    public Plan plan(Topology topology, Arrangement present) {
        Hierarchy hierarchy = topology.hierarchy();
        Origin origin = new Origin(present.ids(hierarchy::deviceNamed), present.ids(hierarchy::serverHolding));
        return solve(hierarchy, present.groups(), present.width(), origin);
    }

    /**
     * The {@link Assessment#utilization} that a plan would have, without making one.
     *
     * @throws ImpossiblePlanException if there are too few servers for the limit
     */
    public double bestUtilization(Topology topology, int groups, int width) {
        Arrangement.checkShape(groups, width);
        Problem problem = problem(topology.hierarchy(), groups, width, Origin.nowhere(groups * width));
        return Quotas.bestSize(problem).share(problem.components(), topology.capacityBytes());
    }

    private Problem problem(Hierarchy hierarchy, int groups, int width, Origin origin) {
        if ((long) hierarchy.servers() * rules.maxPerServer() < width) {
            throw new ImpossiblePlanException(width, rules.maxPerServer(), hierarchy.servers());
        }
        return new Problem(hierarchy, groups, width, rules, origin);
    }

    private Plan solve(Hierarchy hierarchy, int groups, int width, Origin origin) {
        Problem problem = problem(hierarchy, groups, width, origin);
        int[] exact = ExactPlacement.solve(problem);
        int[] devices = rules.minimal() ? exact : Climber.improve(problem, exact);
        PlanCheck.check(problem, devices);
        int transfers = 0;
        int localMoves = 0;
        for (int slot = 0; slot < devices.length; slot++) {
            if (hierarchy.serverOf(devices[slot]) != origin.server(slot)) {
                transfers++;
            } else if (devices[slot] != origin.device(slot)) {
                localMoves++;
            }
        }
        return new Plan(new Arrangement(groups, width, slot -> hierarchy.nameOf(devices[slot])), transfers, localMoves);
    }
}
