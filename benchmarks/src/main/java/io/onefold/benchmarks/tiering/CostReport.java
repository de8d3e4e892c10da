package io.onefold.benchmarks.tiering;

import io.onefold.tiering.internal.cost.Prices;
import io.onefold.tiering.internal.cost.RewritePolicy.Strategy;
import io.onefold.tiering.internal.simulate.Comparison;
import io.onefold.tiering.internal.simulate.Retention;
import io.onefold.tiering.internal.simulate.Scenario;
import io.onefold.tiering.internal.simulate.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** Looks for cases in which mixed storage costs more than the cheaper class. Each has a history of its own, from the given seed. */
public final class CostReport {
    private static final double GOAL = 0.02;
    private static final int BLOCK_BYTES = 64 << 10;
    private static final int LONGEST_CONTEXT = 1024;
    private static final List<Double> PAPER_SCALES = List.of(0.001, 0.01, 0.1, 1.0, 10.0);
    private static final List<Strategy> EXPIRY = List.of(Strategy.EXPIRY);

    private final SplittableRandom seeds;
    private final List<Case> cases = new ArrayList<>();

    private record Case(String prices, Scenario scenario, Comparison bills) {}

    private CostReport(long seed) {
        seeds = new SplittableRandom(seed);
    }

    public static void main(String[] args) throws IOException {
        CostReport report = new CostReport(Long.parseLong(args[0]));
        System.out.println(
                "| sweep | cases | over 2% | worst | the same without egress |\n| --- | ---: | ---: | ---: | --- |");
        for (double scale : PAPER_SCALES) {
            for (int interval : List.of(7, 30, 90)) {
                report.add(1024, 0.01, Scenario.paperRates(scale), interval, List.of(Strategy.values()));
            }
        }
        report.print("the five scales, every strategy, collection every 7, 30 or 90 days");
        for (double scale : List.of(0.03, 0.05, 0.07, 0.1, 0.15, 0.25, 0.5)) {
            report.add(1024, 0.01, Scenario.paperRates(scale), 30, EXPIRY);
        }
        report.print("seven scales from 0.03 to 0.5");
        for (double scale : PAPER_SCALES) {
            report.add(4096, 0.002, Scenario.paperRates(scale), 30, EXPIRY);
            report.add(1024, 0.05, Scenario.paperRates(scale), 30, EXPIRY);
            report.add(512, 0.2, Scenario.paperRates(scale), 30, EXPIRY);
        }
        report.print("0.2%, 5% or 20% of change a day");
        for (double rate : List.of(0.03, 0.1, 0.2, 0.35, 0.5, 0.7, 1.0, 1.2, 1.5, 2.0, 4.0, 12.0)) {
            report.add(4096, 0.01, List.of(rate), 30, EXPIRY);
        }
        report.print("one set alone, restored 0.03 to 12 times a year");
    }

    private void add(int setBlocks, double change, List<Double> rates, int interval, List<Strategy> strategies)
            throws IOException {
        for (String prices : Prices.SHIPPED) {
            for (Retention retention : Retention.values()) {
                for (boolean givesExpiry : List.of(true, false)) {
                    Workload workload =
                            new Workload(seeds.nextInt(), 5 * 365, setBlocks, BLOCK_BYTES, change, LONGEST_CONTEXT);
                    Scenario scenario = new Scenario(workload, retention, rates, interval, givesExpiry);
                    Comparison.of(scenario, Prices.load(prices), strategies, false)
                            .forEach(bills -> cases.add(new Case(prices, scenario, bills)));
                }
            }
        }
    }

    private void print(String sweep) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %d | %d | %.1f%% | %d, %.1f%% |%n",
                sweep,
                cases.size(),
                losses(Comparison::saving).filter(loss -> loss > GOAL).count(),
                100 * losses(Comparison::saving).max().orElseThrow(),
                losses(Comparison::savingWithoutEgress)
                        .filter(loss -> loss > GOAL)
                        .count(),
                100 * losses(Comparison::savingWithoutEgress).max().orElseThrow());
        cases.stream().filter(each -> each.bills.saving() < -GOAL).forEach(System.err::println);
        cases.clear();
    }

    private DoubleStream losses(ToDoubleFunction<Comparison> saving) {
        return cases.stream().map(Case::bills).mapToDouble(saving).map(share -> -share);
    }
}
