package io.onefold.server.internal.cli;

import io.onefold.server.internal.storage.Collected;
import io.onefold.server.internal.storage.EmbeddedStorage;
import io.onefold.server.internal.storage.JobKind;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "gc",
        header = "Free the room of what was removed or replaced.",
        description =
                "%nIt applies the lifecycle rules first. It runs beside reads and writes, and is safe to interrupt. A server also does this on a schedule.%n",
        footer = {"%nExample:", "  onefold rm --recursive backups/monday/ && onefold gc"})
final class GcCommand implements Subcommand {
    @Parameters(arity = "0..1", hidden = true)
    private @Nullable Location location;

    @Option(names = "--throttled", description = "Work a fifth of the time, as a server's own collections do.")
    private boolean throttled;

    @Mixin
    private DataOption data = new DataOption();

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    public int run(Terminal terminal) throws IOException {
        if (location != null) {
            terminal.say("buckets share their data, so the whole store is collected");
        }
        Collected collected;
        try (Storage storage = data.open(terminal);
                Progress progress = terminal.progress().ofJob("collecting", storage, JobKind.COLLECTION)) {
            if (storage instanceof EmbeddedStorage held) {
                held.caretaker().auditTo(terminal.audit());
            }
            collected = storage.collect(throttled);
        }
        collected.warnings().forEach(terminal::say);
        json.print(
                terminal,
                collected,
                (collected.expired() == 0
                                ? ""
                                : "lifecycle rules made " + Text.count(collected.expired(), "deletion") + "; ")
                        + (collected.moved() == 0
                                ? ""
                                : "moved " + Text.count(collected.moved(), "version") + " to the cloud tier; ")
                        + "freed " + Text.size(collected.freedBytes()) + " in "
                        + Text.count(collected.removedBlocks(), "block")
                        + "; the store takes " + Text.size(collected.storedBytes()));
        return Cli.SUCCESS;
    }
}
