package io.onefold.balancer.internal.exact;

import io.onefold.balancer.RackPolicy;
import io.onefold.balancer.Rules;
import io.onefold.balancer.internal.model.Layout;
import io.onefold.balancer.internal.model.Problem;
import io.onefold.balancer.internal.model.Quotas;
import java.util.SplittableRandom;

/**
 * The primal-dual method. Each device has a price, and each group always lies on the devices that are cheapest for it
 * with the prices added. Overfull devices get dearer until components can leave at no loss, while a device with room
 * stays free. When none is overfull, those conditions prove that the total cost is least.
 */
public final class ExactPlacement {
    private ExactPlacement() {}

    /** Returns each slot's device. */
    public static int[] solve(Problem problem) {
        int[] devices = flow(problem);
        if (problem.racks() != RackPolicy.TOGETHER) {
            return devices;
        }
        // Home racks are only a guess, which the present arrangement may beat.
        Rules anyRacks = Rules.full(problem.rules().maxPerServer());
        int[] nearer =
                flow(new Problem(problem.hierarchy(), problem.groups(), problem.width(), anyRacks, problem.origin()));
        return HomeRacks.touched(problem, nearer) <= HomeRacks.touched(problem, devices) ? nearer : devices;
    }

    private static int[] flow(Problem problem) {
        int[] quota = problem.rules().minimal() ? Quotas.atBestSize(problem) : Quotas.balanced(problem);
        SplittableRandom random = new SplittableRandom(Problem.SEED);
        PlaceCost cost = new PlaceCost(problem, HomeRacks.choose(problem, quota));
        Layout layout = new Layout(quota.length, new FirstChoice(problem, quota, cost, random).place(), random);
        Prices prices = new Prices(layout, quota, cost);
        while (prices.raise()) {
            new Pusher(layout, quota, cost, prices, random).pushAll();
        }
        return Indexing.keepIndexes(problem, layout.devices(), random);
    }
}
