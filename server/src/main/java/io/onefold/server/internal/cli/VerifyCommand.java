package io.onefold.server.internal.cli;

import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.server.internal.storage.Checked;
import io.onefold.server.internal.storage.JobKind;
import io.onefold.server.internal.storage.Storage;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        header = "Read and check everything, and name the damaged objects.",
        description = "%nIt repairs nothing, and exits 1 if it finds damage.%n",
        footer = {"%nExamples:", "  onefold verify", "  onefold verify backups/monday/"})
final class VerifyCommand implements Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "BUCKET[/KEY]",
            description = "Check only that these objects read: a bucket, an object or BUCKET/PREFIX/.")
    private @Nullable Location location;

    @Mixin
    private DataOption data = new DataOption();

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    public int run(Terminal terminal) throws IOException {
        Checked checked;
        try (Storage storage = data.open(terminal);
                Progress progress = terminal.progress().ofJob("verifying", storage, JobKind.VERIFY)) {
            checked = location == null ? storage.verify() : verify(storage, location);
        }
        json.print(terminal, checked, DamageText.of(checked, false));
        return checked.whole() ? Cli.SUCCESS : Cli.FAILURE;
    }

    private static Checked verify(Storage storage, Location part) throws IOException {
        try {
            return storage.verify(part.bucket(), part.key());
        } catch (ObjectStoreException e) {
            if (e.reason() != Reason.NO_SUCH_KEY) {
                throw e;
            }
            throw part.isPrefix()
                    ? Missing.prefix(part)
                    : Missing.object(storage, part, "onefold verify " + part + "/");
        }
    }
}
