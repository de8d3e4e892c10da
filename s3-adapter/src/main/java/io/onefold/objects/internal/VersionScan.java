package io.onefold.objects.internal;

import io.onefold.objects.ListQuery;
import io.onefold.objects.Version;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.table.Scan;
import io.onefold.objects.internal.table.View;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Merges a bucket's current objects with its other versions: by key, and newest first within a key. */
final class VersionScan implements Listing.Source<Version> {
    private final Names objects;
    private final Names versions;
    private final Scan currentScan;
    private final Scan olderScan;
    private @Nullable Entry current;
    private @Nullable Entry older;

    /** The key whose latest version is behind us. */
    private String seenKey = "";

    private boolean isLatest;

    record Listed(ObjectEntry.Summary info, boolean isLatest) implements Version {}

    /**
     * Starts after the query's start-after key.
     *
     * @param afterSequence if present, starts with that key's versions whose sequence numbers are lower
     */
    VersionScan(View view, BucketEntry bucket, ListQuery query, OptionalLong afterSequence) throws IOException {
        objects = Names.objects(bucket.id());
        versions = Names.versions(bucket.id());
        byte[] currentStart = Listing.start(objects, query, "");
        byte[] olderStart = Listing.start(versions, query, "");
        String key = query.startAfter();
        if (afterSequence.isPresent() && Listing.commonPrefix(key, query).isEmpty()) {
            long sequence = afterSequence.getAsLong();
            olderStart = Keys.pastPrefix(bucket.versionKey(key, sequence));
            History history = new History(view, bucket, key);
            Optional<ObjectEntry.Summary> object = history.currentInfo();
            // A client that deletes each page that it lists makes an older version current.
            if (object.filter(info -> info.sequence() < sequence).isPresent()) {
                currentStart = bucket.objectKey(key);
            } else if (object.isPresent() || isBefore(history.newestNoncurrent(), olderStart)) {
                seenKey = key;
            }
        }
        currentScan = view.scan(objects.prefix(query.prefix()), currentStart);
        olderScan = view.scan(versions.prefix(query.prefix()), olderStart);
        current = currentScan.next();
        older = olderScan.next();
    }

    @Override
    public @Nullable Entry next() throws IOException {
        Entry entry;
        if (current != null && (older == null || Names.compareNames(current.key(), older.key()) < 0)) {
            entry = current;
            current = currentScan.next();
        } else if (older != null) {
            entry = older;
            older = olderScan.next();
        } else {
            return null;
        }
        String key = Names.nameOf(entry.key());
        isLatest = !key.equals(seenKey);
        seenKey = key;
        return entry;
    }

    @Override
    public Listed decode(Entry entry) throws IOException {
        return new Listed(ObjectEntry.decodeInfo(entry), isLatest);
    }

    @Override
    public void skip(String prefix) throws IOException {
        current = skipTo(currentScan, current, Keys.pastPrefix(objects.prefix(prefix)));
        older = skipTo(olderScan, older, Keys.pastPrefix(versions.prefix(prefix)));
    }

    private static @Nullable Entry skipTo(Scan scan, @Nullable Entry at, byte[] key) throws IOException {
        if (!isBefore(at, key)) {
            return at;
        }
        scan.skipTo(key);
        return scan.next();
    }

    private static boolean isBefore(@Nullable Entry entry, byte[] key) {
        return entry != null && Keys.before(entry.key(), key);
    }
}
