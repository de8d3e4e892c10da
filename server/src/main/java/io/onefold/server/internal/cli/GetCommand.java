package io.onefold.server.internal.cli;

import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.server.internal.launch.VectorModule;
import io.onefold.server.internal.storage.Download;
import io.onefold.server.internal.storage.ObjectSource;
import io.onefold.server.internal.storage.Storage;
import io.onefold.tiering.internal.cloud.Sink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "get",
        header = "Restore an object, or all objects under a prefix.",
        description = "%nA file gets its name only when it is whole, and then replaces any file of that name.%n",
        footer = {
            "%nExamples:",
            "  onefold get backups/monday.sqlite db.sqlite",
            "  onefold get backups/photos/ restored",
            "  onefold get backups/shop.sql - | psql shop"
        })
final class GetCommand implements Subcommand {
    @Parameters(index = "0", paramLabel = "BUCKET/KEY", description = "The object; or BUCKET/PREFIX/ for a folder.")
    private Location source = Location.NONE;

    @Parameters(index = "1", paramLabel = "FILE|DIR|-", description = "Where to write; - is standard output.")
    private String target = "";

    @Mixin
    private VersionOption version = new VersionOption();

    @Mixin
    private DataOption data = new DataOption();

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    public int run(Terminal terminal) throws IOException {
        if (data.folders().given().size() > 1) {
            // Only decoding around a lost folder needs it.
            VectorModule.load();
        }
        return new Retrieval(terminal, json, source, version.of(source), target).run(new Retrieval.Origin() {
            @Override
            public void use(Sink<ObjectSource> work) throws IOException {
                try (Storage storage = data.open(terminal);
                        DamageWatch watch = new DamageWatch(terminal, storage)) {
                    work.accept(storage);
                }
            }

            @Override
            public List<Path> storeFolders() {
                return data.folders().given();
            }

            @Override
            public void requireOutside(Path path) {
                data.requireOutside(path);
            }

            @Override
            public Download open(ObjectSource objects) throws IOException {
                return openIn((Storage) objects);
            }
        });
    }

    private Download openIn(Storage storage) throws IOException {
        try {
            return storage.get(source.bucket(), source.key(), version.of(source));
        } catch (ObjectStoreException e) {
            throw e.reason() == Reason.NO_SUCH_KEY
                    ? Missing.object(storage, source, "onefold get " + source + "/ DIR")
                    : e;
        }
    }
}
