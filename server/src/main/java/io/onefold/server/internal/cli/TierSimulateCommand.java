package io.onefold.server.internal.cli;

import io.onefold.server.internal.text.Text;
import io.onefold.tiering.internal.cost.Prices;
import io.onefold.tiering.internal.cost.RewritePolicy.Strategy;
import io.onefold.tiering.internal.simulate.Bill;
import io.onefold.tiering.internal.simulate.Comparison;
import io.onefold.tiering.internal.simulate.Retention;
import io.onefold.tiering.internal.simulate.Scenario;
import io.onefold.tiering.internal.simulate.Workload;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "simulate",
        header = "Compare the bills of hot, cold and mixed storage. No cloud is used.",
        description =
                "%nRuns the tier's policies over five years of synthetic daily backups, under each strategy of collection. There are four sets of files. At read scale 1, their backups are restored 12, 1, 0.01 and 0.001 times a year.%n",
        footer = {"%nExample:", "  onefold tier simulate --prices google --retention keepAll --reads 0.1,1"})
final class TierSimulateCommand implements Subcommand {
    private static final double MAX_READ_SCALE = 1000;
    private static final double MAX_CHANGE_PERCENT = 50;
    private static final int MAX_INTERVAL_DAYS = 365;

    @Option(
            names = "--prices",
            paramLabel = "NAME|FILE",
            description = "aws (the default), google, azure or a JSON file of prices.")
    private String prices = "aws";

    @Option(
            names = "--retention",
            paramLabel = "POLICY",
            description = "keepAll, dailyExcluded or dailyOnly (default: each in turn).")
    private @Nullable String retention;

    @Option(
            names = "--reads",
            paramLabel = "SCALE",
            split = ",",
            defaultValue = "0.001,0.01,0.1,1,10",
            description = "The read scales (default: ${DEFAULT-VALUE}).")
    private List<Double> readScales = new ArrayList<>();

    @Option(names = "--change", paramLabel = "PERCENT", description = "How much changes each day (default: 1).")
    private String change = "1";

    @Option(names = "--gc-interval", paramLabel = "TIME", description = "The time between collections (default: 30d).")
    private Duration interval = Duration.ofDays(30);

    @Option(names = "--gc-pays-egress", description = "Collections run outside the cloud, and pay for what they read.")
    private boolean paysEgress;

    @Option(names = "--no-expiry", description = "Pushes do not say when a backup will be deleted.")
    private boolean noExpiry;

    @Option(names = "--seed", paramLabel = "N", description = "Chooses the changes (default: 1).")
    private long seed = 1;

    @Mixin
    private JsonOption json = new JsonOption();

    record Report(
            Prices prices,
            Workload workload,
            int gcIntervalDays,
            boolean gcPaysEgress,
            boolean givesExpiry,
            int paybackDays,
            List<Row> rows) {}

    record Row(
            String retention,
            double readScale,
            String strategy,
            Charge hot,
            Charge cold,
            Charge mixed,
            double saving) {}

    record Charge(double total, Bill parts) {
        Charge(Bill parts) {
            this(parts.total(), parts);
        }
    }

    @Override
    public int run(Terminal terminal) throws IOException {
        List<Retention> retentions = retentions();
        Workload workload = Workload.standard(seed, changePercent() / 100);
        int intervalDays = intervalDays();
        if (readScales.isEmpty() || !readScales.stream().allMatch(scale -> scale >= 0 && scale <= MAX_READ_SCALE)) {
            throw new UsageException("--reads takes numbers from 0 to " + plain(MAX_READ_SCALE) + ", such as 0.1,1");
        }
        Prices loaded = Prices.load(prices);
        List<Row> rows = new ArrayList<>();
        for (Retention kept : retentions) {
            for (double scale : readScales) {
                Scenario scenario = new Scenario(workload, kept, Scenario.paperRates(scale), intervalDays, !noExpiry);
                terminal.whileShowing(
                                "simulating " + kept.label() + " at read scale " + plain(scale),
                                () -> Comparison.of(scenario, loaded, List.of(Strategy.values()), paysEgress))
                        .forEach(bills -> rows.add(row(kept, scale, bills)));
            }
        }
        Report report =
                new Report(loaded, workload, intervalDays, paysEgress, !noExpiry, Comparison.PAYBACK_DAYS, rows);
        json.print(terminal, report, text(report));
        return Cli.SUCCESS;
    }

    private List<Retention> retentions() {
        List<Retention> chosen = Stream.of(Retention.values())
                .filter(each -> retention == null || each.label().equalsIgnoreCase(retention.replaceAll("[-_]", "")))
                .toList();
        if (chosen.isEmpty()) {
            throw new UsageException(
                    "there is no retention '" + retention + "'; the policies are keepAll, dailyExcluded and dailyOnly");
        }
        return chosen;
    }

    private double changePercent() {
        String number = change.replaceFirst("%\\s*$", "").strip();
        if (!number.matches("\\d*\\.?\\d+") || Double.parseDouble(number) > MAX_CHANGE_PERCENT) {
            throw new UsageException(
                    "--change is a percentage from 0 to " + plain(MAX_CHANGE_PERCENT) + ", such as 0.5");
        }
        return Double.parseDouble(number);
    }

    private int intervalDays() {
        long days = interval.toDays();
        if (days < 1 || days > MAX_INTERVAL_DAYS || !interval.equals(Duration.ofDays(days))) {
            throw new UsageException("--gc-interval is whole days, from 1d to " + MAX_INTERVAL_DAYS + "d");
        }
        return (int) days;
    }

    private static Row row(Retention kept, double scale, Comparison bills) {
        return new Row(
                kept.label(),
                scale,
                bills.strategy().name().toLowerCase(Locale.ROOT),
                new Charge(bills.hot()),
                new Charge(bills.cold()),
                new Charge(bills.mixed()),
                bills.saving());
    }

    private static String text(Report report) {
        List<List<String>> table = new ArrayList<>();
        table.add(List.of("retention", "reads", "strategy", "hot", "cold", "mixed", "saving"));
        for (Row row : report.rows) {
            table.add(List.of(
                    row.retention,
                    plain(row.readScale),
                    row.strategy,
                    money(row.hot),
                    money(row.cold),
                    money(row.mixed),
                    // Rounded first, so that nothing reads as -0.0%.
                    Math.round(1000 * row.saving) / 10.0 + "%"));
        }
        return Text.printable(report.prices.name()) + ", as of " + report.prices.date() + "\n"
                + "The bill for five years of backups of 1 TiB, with egress. The saving is that\n"
                + "of mixed storage against the cheaper of hot and cold.\n\n"
                + Text.table(table, 3);
    }

    private static String money(Charge charge) {
        return String.format(Locale.ROOT, "%,.0f", charge.total);
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
}
