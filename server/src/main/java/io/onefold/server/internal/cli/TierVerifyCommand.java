package io.onefold.server.internal.cli;

import io.onefold.objects.ObjectInfo;
import io.onefold.server.internal.text.Text;
import io.onefold.tiering.internal.read.TierCheck;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "verify",
        header = "Download and check every container, and name the files that damage affects.",
        description =
                "%nThe download is billed as a restore is. Afterwards, a push from any site that has the data heals it.%n",
        footer = {"%nExample:", "  onefold tier verify --cloud s3://vault/onefold"})
final class TierVerifyCommand implements Subcommand {
    @Mixin
    private CloudOption cloud = new CloudOption();

    @Mixin
    private KeyOption key = new KeyOption();

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    public int run(Terminal terminal) throws IOException {
        TierCheck.Report report = cloud.with(terminal, key, (tier, secret) -> new TierCheck(tier).verify());
        json.print(
                terminal,
                report,
                lines(report).map(line -> Text.printable(line) + "\n").collect(Collectors.joining())
                        + "checked " + Text.count(report.containers(), "container") + ", " + Text.size(report.bytes())
                        + ": "
                        + (report.isWhole()
                                ? "no damage"
                                : "damage affects " + Text.count(report.affectedCount(), "file")));
        return report.isWhole() ? Cli.SUCCESS : Cli.FAILURE;
    }

    static Stream<String> lines(TierCheck.Report report) {
        return Stream.concat(
                report.problems().stream().map(problem -> "problem: " + problem),
                report.affected().stream()
                        .map(file -> "damaged: " + file.bucket() + "/" + file.key()
                                + (file.versionId().equals(ObjectInfo.NULL_VERSION)
                                        ? ""
                                        : ", version " + file.versionId())
                                + ", of site " + file.site()));
    }
}
