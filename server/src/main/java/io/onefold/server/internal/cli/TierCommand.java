package io.onefold.server.internal.cli;

import picocli.CommandLine.Command;

@Command(
        name = "tier",
        synopsisSubcommandLabel = "ACTION",
        header = "Keep data in a cloud bucket that several stores share, and restore it from there.",
        description =
                "%nThe bucket's keys are the AWS SDK's usual ones, such as AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.%n",
        commandListHeading = "%nActions:%n",
        subcommands = {
            TierPushCommand.class,
            TierRestoreCommand.class,
            TierLsCommand.class,
            TierRmCommand.class,
            TierGcCommand.class,
            TierVerifyCommand.class,
            TierBatchCommand.class,
            TierInitCommand.class,
            TierSimulateCommand.class
        },
        footer = {
            "%nExample:",
            "  onefold tier push --cloud s3://vault/onefold --site paris backups",
            "  onefold tier restore --cloud s3://vault/onefold --site paris backups/monday.sql monday.sql",
            "%nRun 'onefold tier ACTION --help' for an action's options."
        })
final class TierCommand implements Subcommand {
    @Override
    public int run(Terminal terminal) {
        throw new UsageException("'tier' needs an action, such as push, restore, ls or gc");
    }
}
