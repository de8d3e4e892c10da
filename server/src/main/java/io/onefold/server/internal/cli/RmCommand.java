package io.onefold.server.internal.cli;

import io.onefold.core.OnefoldException;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.Versioning;
import io.onefold.server.internal.storage.BucketSummary;
import io.onefold.server.internal.storage.Listing;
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
        header = "Remove an object, a folder of objects or a bucket.",
        description =
                "%nWithout --recursive it removes one object or an empty bucket. In a bucket with versioning it adds delete markers; anything else cannot be undone. A version under compliance retention or a legal hold always stays.%n",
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

    @Option(names = "--versions", description = "Remove all versions and delete markers, for good.")
    private boolean versions;

    @Mixin
    private VersionOption version = new VersionOption();

    @Option(names = "--bypass-governance", description = "Also remove versions that are under governance retention.")
    private boolean bypassGovernance;

    @Option(names = "--dry-run", description = "Say how much would go, and remove nothing.")
    private boolean dryRun;

    @Mixin
    private DataOption data = new DataOption();

    @Mixin
    private JsonOption json = new JsonOption();

    private long objects;
    private long bytes;

    /** With --versions or --version-id, {@code objects} counts versions. */
    record Report(
            long objects,
            long bytes,
            long markersAdded,
            long markersRemoved,
            long kept,
            boolean bucketRemoved,
            boolean dryRun) {}

    @Override
    public int run(Terminal terminal) throws IOException {
        String versionId = version.of(location);
        checkIntent(!versionId.isEmpty());

        try (Storage storage = data.open(terminal)) {
            return versions || !versionId.isEmpty()
                    ? removeVersions(terminal, storage, versionId)
                    : removeCurrent(terminal, storage);
        }
    }

    private int removeCurrent(Terminal terminal, Storage storage) throws IOException {
        Versioning versioning = storage.settings(location.bucket()).versioning();
        boolean wholeBucket = !location.hasSlash();
        if (wholeBucket) {
            removeBucket(terminal, storage, versioning);
        } else if (recursive) {
            removeAll(terminal, storage);
            if (objects == 0) {
                throw Missing.prefix(location);
            }
        } else {
            removeObject(storage);
        }

        long markers = versioning == Versioning.OFF ? 0 : objects;
        json.print(
                terminal,
                new Report(objects, bytes, markers, 0, 0, wholeBucket && !dryRun, dryRun),
                outcome(wholeBucket) + Text.count(objects, "object") + ", " + Text.size(bytes)
                        + (markers == 0 ? "" : ", by adding " + Text.count(markers, "delete marker")));
        if (markers > 0) {
            terminal.say((versioning == Versioning.ENABLED
                            ? "the bucket keeps versions, so the data stays"
                            : "versioning is suspended, so only versions written while it was enabled stay")
                    + "; --versions removes all for good");
        }
        return Cli.SUCCESS;
    }

    private int removeVersions(Terminal terminal, Storage storage, String versionId) throws IOException {
        VersionRemoval removal = new VersionRemoval(terminal, storage, location.bucket(), bypassGovernance, dryRun);
        VersionRemoval.Totals totals = !versionId.isEmpty()
                ? removal.ofVersion(location.key(), versionId)
                : recursive ? removal.under(location.key()) : removal.ofKey(location.key());
        if (totals.isEmpty() && location.hasSlash()) {
            if (!versionId.isEmpty()) {
                throw new ObjectStoreException(Reason.NO_SUCH_VERSION, location + " has no version " + versionId);
            }
            throw recursive
                    ? Missing.prefix(location)
                    : Missing.object(storage, location, "onefold rm --recursive --versions " + location + "/");
        }
        boolean wholeBucket = !location.hasSlash() && totals.kept() == 0;
        if (wholeBucket && !dryRun) {
            storage.deleteBucket(location.bucket());
        }
        json.print(
                terminal,
                new Report(
                        totals.versions(),
                        totals.bytes(),
                        0,
                        totals.markers(),
                        totals.kept(),
                        wholeBucket && !dryRun,
                        dryRun),
                outcome(wholeBucket) + Text.count(totals.versions(), "version") + ", " + Text.size(totals.bytes())
                        + (totals.markers() == 0 ? "" : ", and " + Text.count(totals.markers(), "delete marker"))
                        + (totals.kept() == 0 ? "" : "; " + totals.kept() + " KEPT"));
        return totals.kept() == 0 ? Cli.SUCCESS : Cli.FAILURE;
    }

    private String outcome(boolean wholeBucket) {
        return (dryRun ? "would remove " : "removed ")
                + (wholeBucket ? "the bucket " + location.bucket() + " with " : "");
    }

    private void checkIntent(boolean oneVersion) {
        if (oneVersion && (versions || recursive)) {
            throw new UsageException(
                    "--version-id removes one version, so it goes with neither --versions nor --recursive");
        }
        if (bypassGovernance && !oneVersion && !versions) {
            throw new UsageException("--bypass-governance needs --version-id or --versions");
        }
        if (versions && !recursive && !location.hasSlash()) {
            throw new UsageException("add --recursive to remove the bucket " + location + " with all its versions");
        }
        // This is what "rm -r backups/$NAME" becomes when NAME is not set.
        if (location.hasSlash() && location.key().isEmpty()) {
            throw new UsageException(
                    location + " has nothing after the slash; to remove the whole bucket, leave the slash out");
        }
        if (recursive && !location.isPrefix()) {
            throw new UsageException("--recursive needs a prefix that ends in a slash, such as " + location + "/");
        }
        if (!recursive && !oneVersion && location.key().endsWith("/")) {
            throw new UsageException(location + " is a folder of objects; add --recursive to remove them all");
        }
    }

    private void removeBucket(Terminal terminal, Storage storage, Versioning versioning) throws IOException {
        BucketSummary bucket = storage.bucket(location.bucket());
        long held = bucket.objects();
        if (versioning != Versioning.OFF && held + bucket.noncurrentVersions() > 0) {
            throw new OnefoldException("the bucket " + location + " keeps versions, and holds "
                    + Text.contents(held, bucket.noncurrentVersions())
                    + "; give --recursive --versions to remove it with all that it holds");
        }
        if (recursive) {
            removeAll(terminal, storage);
        } else if (held > 0) {
            throw new OnefoldException("the bucket " + location + " holds " + Text.count(held, "object")
                    + "; add --recursive to remove it with all that it holds");
        }
        if (!dryRun) {
            storage.deleteBucket(location.bucket());
        }
    }

    private void removeAll(Terminal terminal, Storage storage) throws IOException {
        Listing.Source<ObjectSummary> all = pages -> storage.forAllObjects(location.bucket(), location.key(), pages);
        terminal.progress().forAll(dryRun ? "counting" : "removing", "objects", all, page -> remove(storage, page));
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
