package io.onefold.tiering.internal.simulate;

import io.onefold.tiering.internal.cost.ClassPolicy;
import io.onefold.tiering.internal.cost.Classes;
import io.onefold.tiering.internal.cost.Experience;
import io.onefold.tiering.internal.cost.Prices;
import io.onefold.tiering.internal.cost.RewritePolicy;

/** How a tier is run. The last three are those of {@link RewritePolicy}. */
public record Setup(
        Prices prices, Classes classes, RewritePolicy.Strategy strategy, int paybackDays, boolean paysEgress) {
    RewritePolicy on(int today, Experience experience) {
        return new RewritePolicy(
                new ClassPolicy(prices, classes, today, experience), strategy, paybackDays, paysEgress);
    }
}
