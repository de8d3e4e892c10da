package io.onefold.server.internal.cli;

import io.onefold.server.internal.storage.BucketSummary;
import io.onefold.server.internal.storage.ObjectSummary;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.storage.VersionSummary;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "ls",
        header = "List the buckets, or the objects in one.",
        description = "%nShows when each was stored, its size and its name.%n",
        footer = {"%nExamples:", "  onefold ls", "  onefold ls backups/photos/"})
final class LsCommand implements Subcommand {
    @Parameters(arity = "0..1", paramLabel = "BUCKET[/PREFIX]", description = "List every key that starts with PREFIX.")
    private @Nullable Location location;

    @Option(names = "--versions", description = "List every version and delete marker, with its id and locks.")
    private boolean versions;

    @Mixin
    private DataOption data = new DataOption();

    @Mixin
    private JsonOption json = new JsonOption();

    private final DateTimeFormatter time = Text.timeFormat();

    @Override
    public int run(Terminal terminal) throws IOException {
        if (versions && location == null) {
            throw new UsageException("--versions needs a bucket");
        }
        try (Storage storage = data.open(terminal)) {
            if (location == null) {
                ListingOutput.<BucketSummary>print(terminal, json, "buckets", storage::forAllBuckets, this::row);
            } else {
                list(terminal, storage, location.bucket(), location.key());
            }
        }
        return Cli.SUCCESS;
    }

    private void list(Terminal terminal, Storage storage, String bucket, String prefix) throws IOException {
        if (versions) {
            ListingOutput.<VersionSummary>print(
                    terminal, json, "versions", pages -> storage.forAllVersions(bucket, prefix, pages), this::row);
        } else {
            ListingOutput.<ObjectSummary>print(
                    terminal, json, "objects", pages -> storage.forAllObjects(bucket, prefix, pages), this::row);
        }
    }

    private String row(BucketSummary bucket) {
        return row(bucket.created(), Text.size(bucket.givenBytes()), bucket.name()) + "  ("
                + Text.contents(bucket.objects(), bucket.noncurrentVersions()) + ")";
    }

    private String row(ObjectSummary object) {
        return row(object.lastModified(), Text.size(object.sizeBytes()), object.key());
    }

    private String row(VersionSummary version) {
        String size = version.deleteMarker() ? "deleted" : Text.size(version.sizeBytes());
        String notes = Stream.of(
                        version.latest() ? "latest" : "",
                        version.retainUntil() == null
                                ? ""
                                : String.valueOf(version.retention()).toLowerCase(Locale.ROOT) + " until "
                                        + time.format(version.retainUntil()),
                        version.legalHold() ? "legal hold" : "")
                .filter(note -> !note.isEmpty())
                .collect(Collectors.joining(", "));
        return row(version.lastModified(), size, version.versionId() + "  " + version.key())
                + (notes.isEmpty() ? "" : "  (" + notes + ")");
    }

    private String row(Instant stored, String size, String name) {
        return String.format(Locale.ROOT, "%s  %10s  %s", time.format(stored), size, Text.printable(name));
    }
}
