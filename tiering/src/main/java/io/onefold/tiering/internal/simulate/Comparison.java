package io.onefold.tiering.internal.simulate;

import io.onefold.tiering.internal.cost.Classes;
import io.onefold.tiering.internal.cost.Prices;
import io.onefold.tiering.internal.cost.RewritePolicy.Strategy;
import java.util.ArrayList;
import java.util.List;

/** The bills of hot, cold and mixed storage under one strategy, for each TiB of the data that is backed up. */
public record Comparison(Strategy strategy, Bill hot, Bill cold, Bill mixed) {
    /** The T of strategy 2. */
    public static final int PAYBACK_DAYS = 90;

    private static final double TIB = 1L << 40;

    /** One comparison for each strategy. */
    public static List<Comparison> of(Scenario scenario, Prices prices, List<Strategy> strategies, boolean paysEgress) {
        List<Setup> setups = new ArrayList<>();
        for (Strategy strategy : strategies) {
            for (Classes classes : List.of(Classes.HOT, Classes.COLD, Classes.MIXED)) {
                setups.add(new Setup(prices, classes, strategy, PAYBACK_DAYS, paysEgress));
            }
        }
        Workload workload = scenario.workload();
        double perTib = TIB / scenario.restoresPerYear().size() / workload.setBlocks() / workload.blockBytes();
        List<Bill> bills = Simulation.run(scenario, setups).stream()
                .map(bill -> bill.times(perTib))
                .toList();
        List<Comparison> comparisons = new ArrayList<>();
        for (int i = 0; i < bills.size(); i += 3) {
            comparisons.add(new Comparison(setups.get(i).strategy(), bills.get(i), bills.get(i + 1), bills.get(i + 2)));
        }
        return comparisons;
    }

    /** The share of the cheaper single class's bill that mixing saves; negative if it costs more. */
    public double saving() {
        return saving(Math.min(hot.total(), cold.total()), mixed.total());
    }

    public double savingWithoutEgress() {
        return saving(Math.min(hot.withoutEgress(), cold.withoutEgress()), mixed.withoutEgress());
    }

    private static double saving(double before, double after) {
        return before == 0 ? 0 : 1 - after / before;
    }
}
