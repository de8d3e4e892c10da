package io.onefold.server.internal.cli;

import io.onefold.server.internal.text.Text;
import io.onefold.tiering.internal.dedup.SharedBatch;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "batch",
        header = "Deduplicate for the sites that push with --no-batch.",
        description =
                "%nIt needs only the bucket, so it can run in the cloud. It returns when the sites have uploaded their shares.%n",
        footer = {"%nExample:", "  onefold tier batch --cloud s3://vault/onefold"})
final class TierBatchCommand implements Subcommand {
    @Mixin
    private CloudOption cloud = new CloudOption();

    @Mixin
    private KeyOption key = new KeyOption();

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    public int run(Terminal terminal) throws IOException {
        SharedBatch.Report report = cloud.with(terminal, key, (tier, secret) -> new SharedBatch(tier).run());
        json.print(
                terminal,
                report,
                Text.count(report.readyFiles(), "file") + " became ready, with " + Text.size(report.uploadedBytes())
                        + " in " + Text.count(report.containers(), "new container")
                        + (report.waitingShipments() == 0
                                ? ""
                                : "; " + report.waitingShipments() + " of the pushes did not answer"));
        return Cli.SUCCESS;
    }
}
