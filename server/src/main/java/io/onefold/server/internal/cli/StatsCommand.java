package io.onefold.server.internal.cli;

import io.onefold.server.internal.storage.BucketSummary;
import io.onefold.server.internal.storage.Condition;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.storage.Usage;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "stats",
        header = "Show the bytes given and stored, and what saved the rest.",
        description = "%nBuckets share their data, so only the whole store has unique and stored bytes.%n",
        footer = {"%nExamples:", "  onefold stats", "  onefold stats --json backups"})
final class StatsCommand implements Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "BUCKET[/PREFIX]",
            description = "Count the objects and given bytes of this part.")
    private @Nullable Location location;

    @Mixin
    private DataOption data = new DataOption();

    @Mixin
    private JsonOption json = new JsonOption();

    /** The objects and given bytes are the part's own, and the other figures are the store's. */
    record Part(
            String bucket,
            String prefix,
            long objects,
            long noncurrentVersions,
            long givenBytes,
            long uniqueBytes,
            long storedBytes,
            Usage store) {}

    @Override
    public int run(Terminal terminal) throws IOException {
        try (Storage storage = data.open(terminal)) {
            Usage store = storage.usage();
            if (location == null) {
                json.print(terminal, store, describe(store));
            } else {
                Part part = measure(storage, location, store);
                json.print(
                        terminal,
                        part,
                        String.join(
                                "\n",
                                Text.printable(location.toString()),
                                SizeTable.row(
                                        "given",
                                        part.givenBytes(),
                                        "in " + Text.contents(part.objects(), part.noncurrentVersions())),
                                "",
                                "the whole store, whose buckets share their data",
                                describe(store)));
            }
        }
        return Cli.SUCCESS;
    }

    private static Part measure(Storage storage, Location location, Usage store) throws IOException {
        LongAdder objects = new LongAdder();
        LongAdder noncurrent = new LongAdder();
        LongAdder givenBytes = new LongAdder();
        if (location.key().isEmpty()) {
            BucketSummary bucket = storage.bucket(location.bucket());
            objects.add(bucket.objects());
            noncurrent.add(bucket.noncurrentVersions());
            givenBytes.add(bucket.givenBytes());
        } else {
            storage.forAllVersions(
                    location.bucket(),
                    location.key(),
                    page -> page.forEach(version -> {
                        (version.latest() && !version.deleteMarker() ? objects : noncurrent).increment();
                        givenBytes.add(version.sizeBytes());
                    }));
        }
        return new Part(
                location.bucket(),
                location.key(),
                objects.sum(),
                noncurrent.sum(),
                givenBytes.sum(),
                store.uniqueBytes(),
                store.storedBytes(),
                store);
    }

    private static String describe(Usage store) {
        String given = "in " + Text.contents(store.objects(), store.noncurrentVersions()) + " and "
                + Text.count(store.buckets(), "bucket");
        return SizeTable.of(store.givenBytes(), given, store.saved(), "on disk") + "\n"
                + SizeTable.row(
                        "free",
                        store.freeBytes(),
                        store.protection().folders() == 1 ? "on the store's disk" : "on the store's disks")
                + "\n" + describe(store.protection());
    }

    private static String describe(Condition store) {
        return String.join(
                "\n",
                "",
                "protection     " + DamageText.protection(store),
                "encryption     " + (store.encrypted() ? "AES-256-GCM" : "none"),
                "last gc        " + describe(store.lastCollection()),
                "last scrub     " + describe(store.lastScrub()));
    }

    private static String describe(@Nullable Instant time) {
        return time == null ? "never" : Text.timeFormat().format(time);
    }
}
