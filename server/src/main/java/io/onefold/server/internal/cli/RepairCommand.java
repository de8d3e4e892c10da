package io.onefold.server.internal.cli;

import io.onefold.core.OnefoldException;
import io.onefold.server.internal.admin.RemoteStorage;
import io.onefold.server.internal.storage.Checked;
import io.onefold.server.internal.storage.EmbeddedStorage;
import io.onefold.server.internal.storage.JobKind;
import io.onefold.server.internal.storage.Storage;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "repair",
        header = "Rebuild lost folders and damaged files from the others.",
        description =
                "%nA folder that is given and is missing or empty takes the place of a lost one, so mount its disk first. An interrupted repair goes on where it stopped. It exits 0 if no damage is left.%n",
        footer = {"%nExample:", "  onefold repair --data /disk1/onefold --data /disk2/onefold --data /new/onefold"})
final class RepairCommand implements Subcommand {
    @Parameters(arity = "0..1", hidden = true)
    private @Nullable Location location;

    @Option(
            names = "--forget-lost",
            description =
                    "Then give up, for good, what damaged metadata held, and say what that was. Stop the server first.")
    private boolean forgetLost;

    @Mixin
    private DataOption data = new DataOption();

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    public int run(Terminal terminal) throws IOException {
        if (location != null) {
            terminal.say("buckets share their data, so the whole store is repaired");
        }
        Checked checked;
        try (Storage storage = data.open(terminal);
                Progress progress = terminal.progress().ofJob("repairing", storage, JobKind.REPAIR)) {
            checked = forgetLost ? repairAndForget(storage, terminal) : storage.repair();
            if (checked.protection().lostFolders() > 0 && storage instanceof RemoteStorage) {
                terminal.say(
                        "a server holds this store and repairs onto its own --data folders; restart it to give it another");
            }
        }
        json.print(terminal, checked, DamageText.of(checked, true));
        return checked.whole() ? Cli.SUCCESS : Cli.FAILURE;
    }

    private static Checked repairAndForget(Storage storage, Terminal terminal) throws IOException {
        if (storage instanceof EmbeddedStorage held) {
            return held.caretaker().repairAndForget(terminal::say);
        }
        throw new OnefoldException("a server holds this store; stop it before 'onefold repair --forget-lost'");
    }
}
