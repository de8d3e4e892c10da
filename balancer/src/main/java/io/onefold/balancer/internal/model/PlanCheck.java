package io.onefold.balancer.internal.model;

import java.util.Arrays;

/** Checks a finished plan from first principles, with none of the counts that the searches kept. */
public final class PlanCheck {
    private PlanCheck() {}

    /** Throws unless all components are placed, within the limit and at the best capacity. */
    public static void check(Problem problem, int[] devices) {
        Hierarchy hierarchy = problem.hierarchy();
        int[] loads = hierarchy.loads(devices);
        require(
                devices.length == problem.components() && Arrays.stream(loads).sum() == devices.length,
                "a component has no device");
        int[] onServer = new int[hierarchy.servers()];
        for (int first = 0; first < devices.length; first += problem.width()) {
            for (int slot = first; slot < first + problem.width(); slot++) {
                require(
                        ++onServer[hierarchy.serverOf(devices[slot])] <= problem.limit(),
                        "it breaks the limit per server");
            }
            for (int slot = first; slot < first + problem.width(); slot++) {
                onServer[hierarchy.serverOf(devices[slot])] = 0;
            }
        }
        require(roomForLarger(problem, hierarchy.fullest(loads)) < devices.length, "larger components would fit");
    }

    /** How many components the servers could hold, were they any larger than they are. */
    private static long roomForLarger(Problem problem, Ratio fullest) {
        Hierarchy hierarchy = problem.hierarchy();
        int[] fitting = hierarchy.fitting(fullest, problem.serverRoom());
        long[] room = new long[hierarchy.servers()];
        for (int device = 0; device < fitting.length; device++) {
            boolean exactlyFull = new Ratio(fitting[device], hierarchy.capacity(device)).compareTo(fullest) == 0;
            room[hierarchy.serverOf(device)] += fitting[device] - (exactlyFull ? 1 : 0);
        }
        return Arrays.stream(room)
                .map(each -> Math.min(each, problem.serverRoom()))
                .sum();
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException("the balancer made a faulty plan: " + otherwise);
        }
    }
}
