package io.onefold.server.internal.cli;

import io.onefold.server.internal.storage.JobKind;
import io.onefold.server.internal.storage.PushRequest;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.text.Text;
import io.onefold.tiering.internal.cloud.CloudAddress;
import io.onefold.tiering.internal.site.FolderPush;
import io.onefold.tiering.internal.site.Push;
import io.onefold.tiering.internal.site.Versions;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "push",
        header = "Copy objects, with all their versions, to the tier.",
        description =
                "%nIt uploads only the blocks that no site has uploaded, and returns when the files can be restored. Run it again to go on after an interruption.%n",
        footer = {"%nExample:", "  onefold tier push --cloud s3://vault/onefold --site paris --expires 1y backups/2027/"
        })
final class TierPushCommand implements Subcommand {
    private static final Pattern TERM =
            Pattern.compile("(?i)\\s*(\\d{1,5})\\s*(?:(d)(?:ays?)?|(w)(?:eeks?)?|(mo)(?:nths?)?|y(?:ears?)?)\\s*");

    @Parameters(index = "0", paramLabel = "BUCKET[/PREFIX]", description = "The objects whose keys start so.")
    private Location source = Location.NONE;

    @Mixin
    private CloudOption cloud = new CloudOption();

    @Mixin
    private SiteOption site = new SiteOption();

    @Option(
            names = "--expires",
            paramLabel = "DATE|TERM",
            description =
                    "When you expect to remove them, such as 2031-12-31, 90d or 7y. It only guides the choice of a class.")
    private @Nullable String expiry;

    @Option(
            names = "--restores-per-year",
            paramLabel = "NUMBER",
            description = "How often you expect to restore each (default: 1).")
    private @Nullable Double restoresPerYear;

    @Mixin
    private UploadOption upload = new UploadOption();

    @Mixin
    private DataOption data = new DataOption();

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    public int run(Terminal terminal) throws IOException {
        if (restoresPerYear != null && !(restoresPerYear >= 0 && restoresPerYear <= Versions.MAX_RESTORES_PER_YEAR)) {
            throw new UsageException("--restores-per-year is from 0 to 100000");
        }
        CloudAddress address = cloud.address(terminal);
        PushRequest request = new PushRequest(
                address,
                CloudOption.keys(terminal),
                site.require(),
                upload.tariffs(address),
                new FolderPush(
                        source.bucket(),
                        source.key(),
                        new Versions.Expectation(expiry == null ? null : dateOf(expiry), restoresPerYear),
                        new Push.Manner(!upload.batchRunsElsewhere, upload.bytesPerSecond())));
        Push.Report report;
        try (Storage storage = data.open(terminal);
                Progress progress = terminal.progress().ofJob("pushing", storage, JobKind.TIERING)) {
            report = storage.push(request, CloudOption.notices(terminal));
        }
        report.failures().forEach(failure -> terminal.say("not pushed: " + failure));
        json.print(
                terminal,
                report,
                "pushed " + Text.count(report.files(), "file") + ", " + Text.size(report.bytes())
                        + ", by uploading " + Text.size(report.uploadedBytes())
                        + (report.present() > 0 ? "; the tier had " + report.present() + " already" : "")
                        + ProgressText.leftOut(0, report.failed()));
        return report.failed() > 0 ? Cli.FAILURE : Cli.SUCCESS;
    }

    private static LocalDate dateOf(String text) {
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        Matcher term = TERM.matcher(text);
        if (term.matches()) {
            return today.plus(
                    Long.parseLong(term.group(1)),
                    term.group(2) != null
                            ? ChronoUnit.DAYS
                            : term.group(3) != null
                                    ? ChronoUnit.WEEKS
                                    : term.group(4) != null ? ChronoUnit.MONTHS : ChronoUnit.YEARS);
        }
        try {
            LocalDate date = LocalDate.parse(text.strip());
            if (date.isBefore(today)) {
                throw new UsageException("--expires " + date + " has passed");
            }
            return date;
        } catch (DateTimeParseException e) {
            throw new UsageException(
                    "--expires is a date such as 2031-12-31, or a term such as 90d, 6w, 18mo or 7y, which '" + text
                            + "' is not");
        }
    }
}
