package io.onefold.server.internal.cli;

import io.onefold.core.OnefoldException;
import io.onefold.server.internal.text.Text;
import io.onefold.tiering.internal.dedup.Removal;
import io.onefold.tiering.internal.job.Selection;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rm",
        header = "Remove files from the tier, with all their versions.",
        description = "%nTheir room is freed by 'onefold tier gc'.%n",
        footer = {"%nExample:", "  onefold tier rm --cloud s3://vault/onefold --site paris --expired backups"})
final class TierRmCommand implements Subcommand {
    @Parameters(index = "0", paramLabel = "BUCKET[/KEY]", description = "The object; or BUCKET/PREFIX/ for a folder.")
    private Location location = Location.NONE;

    @Mixin
    private CloudOption cloud = new CloudOption();

    @Mixin
    private SiteOption site = new SiteOption();

    @Option(
            names = {"-r", "--recursive"},
            description = "Remove all that is in the bucket or folder.")
    private boolean recursive;

    @Option(names = "--expired", description = "Remove only the files there whose expiry has passed.")
    private boolean expired;

    @Mixin
    private VersionOption version = new VersionOption();

    @Option(
            names = "--force",
            description =
                    "Also those that their store still reads from the tier, and locks other than compliance retention.")
    private boolean force;

    @Option(names = "--dry-run", description = "Only say what would be removed.")
    private boolean dryRun;

    @Mixin
    private KeyOption key = new KeyOption();

    @Mixin
    ConfigOption config = new ConfigOption();

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    public int run(Terminal terminal) throws IOException {
        if (location.isPrefix() && !recursive && !expired) {
            throw new UsageException(location + " is a folder of objects: add --recursive, or --expired");
        }
        Removal removal = new Removal(
                Selection.of(site.require(), location.bucket(), location.key()),
                version.of(location),
                expired,
                force,
                dryRun);
        Removal.Report report = cloud.with(
                terminal,
                key,
                (tier, secret) -> terminal.whileShowing(
                        "removing", () -> removal.run(tier, kept -> terminal.say("kept: " + kept))));
        if (report.files() + report.kept() == 0 && !expired) {
            throw new OnefoldException("site " + site.require() + " has no " + location
                    + " in the tier; 'onefold tier ls' shows what is there");
        }
        json.print(
                terminal,
                report,
                (dryRun ? "would remove " : "removed ") + Text.count(report.files(), "file") + ", "
                        + Text.size(report.bytes()));
        return report.kept() > 0 ? Cli.FAILURE : Cli.SUCCESS;
    }
}
