package io.onefold.server.internal.cli;

import io.onefold.core.OnefoldException;
import io.onefold.server.internal.storage.ObjectSummary;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rm",
        abbreviateSynopsis = true,
        sortOptions = false,
        header = "Remove an object, a folder of objects or a bucket.",
        description = "%nThis cannot be undone. Without --recursive it removes one object or an empty bucket.%n",
        footer = {
            "%nExamples:",
            "  onefold rm backups/monday.sqlite",
            "  onefold rm --recursive --dry-run backups/photos/"
        })
final class RmCommand implements Subcommand {
    @Parameters(paramLabel = "BUCKET[/KEY]", description = "An object, BUCKET/PREFIX/ or BUCKET.")
    private Location location = Location.NONE;

    @Option(
            names = {"-r", "--recursive"},
            description = "Remove all under BUCKET/PREFIX/, or BUCKET with all that is in it.")
    private boolean recursive;

    @Option(names = "--dry-run", description = "Say how much would go, and remove nothing.")
    private boolean dryRun;

    @Mixin
    private DataOption data = new DataOption();

    @Mixin
    private JsonOption json = new JsonOption();

    private long objects;
    private long bytes;

    record Report(long objects, long bytes, boolean bucketRemoved, boolean dryRun) {}

    @Override
    public int run(Terminal terminal) throws IOException {
        checkIntent();
        boolean wholeBucket = !location.hasSlash();
        try (Storage storage = data.open(terminal)) {
            if (wholeBucket) {
                removeBucket(storage);
            } else if (recursive) {
                storage.forAllObjects(location.bucket(), location.key(), page -> remove(storage, page));
                if (objects == 0) {
                    throw Missing.prefix(location);
                }
            } else {
                removeObject(storage);
            }
        }
        json.print(
                terminal,
                new Report(objects, bytes, wholeBucket && !dryRun, dryRun),
                (dryRun ? "would remove " : "removed ")
                        + (wholeBucket ? "the bucket " + location.bucket() + " with " : "")
                        + Text.count(objects, "object") + ", " + Text.size(bytes));
        return Cli.SUCCESS;
    }

    private void checkIntent() {
        // This is what "rm -r backups/$NAME" becomes when NAME is not set.
        if (location.hasSlash() && location.key().isEmpty()) {
            throw new UsageException(
                    location + " has nothing after the slash; to remove the whole bucket, leave the slash out");
        }
        if (recursive && !location.isPrefix()) {
            throw new UsageException("--recursive needs a prefix that ends in a slash, such as " + location + "/");
        }
        if (!recursive && location.key().endsWith("/")) {
            throw new UsageException(location + " is a folder of objects; add --recursive to remove them all");
        }
    }

    private void removeBucket(Storage storage) throws IOException {
        long held = storage.bucket(location.bucket()).objects();
        if (recursive) {
            storage.forAllObjects(location.bucket(), "", page -> remove(storage, page));
        } else if (held > 0) {
            throw new OnefoldException("the bucket " + location + " holds " + Text.count(held, "object")
                    + "; add --recursive to remove it with all that it holds");
        }
        if (!dryRun) {
            storage.deleteBucket(location.bucket());
        }
    }

    private void removeObject(Storage storage) throws IOException {
        // A key sorts before every other key that starts with it.
        List<ObjectSummary> found =
                storage.objects(location.bucket(), location.key(), "").entries();
        if (found.isEmpty() || !found.getFirst().key().equals(location.key())) {
            throw Missing.object(storage, location, "onefold rm --recursive " + location + "/");
        }
        remove(storage, found.subList(0, 1));
    }

    private void remove(Storage storage, List<ObjectSummary> page) throws IOException {
        objects += dryRun
                ? page.size()
                : storage.delete(
                        location.bucket(), page.stream().map(ObjectSummary::key).toList());
        bytes += page.stream().mapToLong(ObjectSummary::sizeBytes).sum();
    }
}
