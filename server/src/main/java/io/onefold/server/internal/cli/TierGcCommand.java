package io.onefold.server.internal.cli;

import io.onefold.server.internal.text.Text;
import io.onefold.tiering.internal.gc.BatchGc;
import io.onefold.tiering.internal.gc.GcOptions;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "gc",
        header = "Free the room of the files that have left the tier, where that pays.",
        description =
                "%nIt waits for the pushes under way, and they for it. Restores go on beside it, and it is safe to interrupt.%n",
        footer = {"%nExample:", "  onefold tier gc --cloud s3://vault/onefold --dry-run"})
final class TierGcCommand implements Subcommand {
    @Mixin
    private CloudOption cloud = new CloudOption();

    @Option(
            names = "--strategy",
            paramLabel = "NAME",
            description = "Rewrite a container if that pays before its blocks expire"
                    + " (expiry, the default), or within --days (payback), or never (empty).")
    private @Nullable String strategy;

    @Option(
            names = "--days",
            paramLabel = "T",
            description = "The time within which a rewrite must pay (default: 365).")
    private @Nullable Integer days;

    @Option(names = "--inside-cloud", description = "This runs in the bucket's region, where downloads are free.")
    private boolean insideCloud;

    @Option(names = "--dry-run", description = "Only show the cost and the saving.")
    private boolean dryRun;

    @Mixin
    private KeyOption key = new KeyOption();

    @Mixin
    ConfigOption config = new ConfigOption();

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    public int run(Terminal terminal) throws IOException {
        GcOptions options = UsageException.unlessLegal(() -> GcOptions.parse(strategy, days, insideCloud));
        BatchGc.Report report = cloud.with(terminal, key, (tier, secret) -> {
            BatchGc gc = options.on(tier);
            return terminal.whileShowing("collecting", dryRun ? gc::dryRun : gc::run);
        });
        report.damagedContainers()
                .forEach(container -> terminal.say(container + " is damaged: 'onefold tier verify' names its files"));
        json.print(
                terminal,
                report,
                Text.table(
                                List.of(
                                        List.of(
                                                dryRun ? "would delete" : "deleted",
                                                Text.count(report.deletedContainers(), "empty container")),
                                        List.of(
                                                dryRun ? "would rewrite" : "rewrote",
                                                Text.count(report.rewrittenContainers(), "container")
                                                        + ", at a cost of " + money(report.cost()) + " for a saving of "
                                                        + money(report.saving())),
                                        List.of(
                                                dryRun ? "would free" : "freed",
                                                Text.size(Math.max(0, report.freedBytes())) + ", and "
                                                        + money(report.savingPerMonth()) + " a month"),
                                        List.of(
                                                "left",
                                                Text.size(report.storedBytes()) + ", of which "
                                                        + Text.size(report.coldBytes()) + " cold and "
                                                        + Text.size(report.deadBytes()) + " unused")),
                                2)
                        .stripTrailing());
        return report.damagedContainers().isEmpty() ? Cli.SUCCESS : Cli.FAILURE;
    }

    private static String money(double dollars) {
        return String.format(Locale.ROOT, Math.abs(dollars) < 1 ? "$%.4f" : "$%,.2f", dollars);
    }
}
