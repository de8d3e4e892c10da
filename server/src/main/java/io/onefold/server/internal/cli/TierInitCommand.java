package io.onefold.server.internal.cli;

import io.onefold.core.OnefoldException;
import io.onefold.server.internal.node.DataFolders;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "init",
        header = "Make an empty store with a tier's key and chunking, so that it deduplicates with the other sites.",
        description =
                "%nGive the key file or passphrase of any of those. 'onefold rekey' can then give the new store its own.%n",
        footer = {
            "%nExample:",
            "  onefold tier init --cloud s3://vault/onefold --key-file paris.key --data /srv/onefold"
        })
final class TierInitCommand implements Subcommand {
    @Mixin
    private CloudOption cloud = new CloudOption();

    @Mixin
    private DataOption data = new DataOption();

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    public int run(Terminal terminal) throws IOException {
        DataFolders folders = data.foldersToCreate();
        if (!folders.present().isEmpty()) {
            throw new OnefoldException(folders.present().getFirst()
                    + " holds a store already, whose key cannot change; name a new folder with --data");
        }
        boolean encrypted = cloud.with(terminal, data.key, (tier, secret) -> {
            tier.likeThis(data.builder(folders), secret).open().close();
            return secret != null;
        });
        json.print(
                terminal,
                Map.of("encrypted", encrypted),
                "made " + (encrypted ? "an encrypted store" : "a store") + " that shares blocks with the tier");
        return Cli.SUCCESS;
    }
}
