package io.onefold.objects.internal;

import io.onefold.objects.ObjectInfo;
import io.onefold.objects.Retention;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.objects.internal.entry.VersionIds;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.table.Scan;
import io.onefold.objects.internal.table.View;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A bucket's versions after a loss, which may have kept half of a move or of a replacement. They come by key and newest
 * first, each once, with at most one null version to a key, and with the newest as the current one unless it is a marker.
 */
final class MendedVersions {
    private static final Comparator<Found> ORDER = Comparator.<Found, byte[]>comparing(Found::name, Keys::compare)
            .thenComparing(found -> found.version.info().sequence(), Comparator.reverseOrder());

    /** Of two entries for one version, the greater is kept. They differ in time if one is from before an overwrite. */
    private static final Comparator<ObjectInfo> WORTH = Comparator.comparing(ObjectInfo::lastModified)
            .thenComparing(
                    info -> info.settings().retention().map(Retention::until).orElse(Instant.MIN))
            .thenComparing(info -> info.settings().hasLegalHold());

    private final Names objects;
    private final Scan currentScan;
    private final Scan olderScan;
    private @Nullable Found current;
    private @Nullable Found older;
    private String seenKey = "";
    private boolean hasSeenNull;

    private record Found(ObjectEntry version, boolean isCurrent) {
        byte[] name() {
            return Names.BUCKETS.key(version.info().key());
        }
    }

    /** @param isChanged whether it was not found in just this place and with this id */
    record Mended(ObjectEntry version, boolean isCurrent, boolean isChanged) {}

    MendedVersions(View remains, long bucketId) throws IOException {
        objects = Names.objects(bucketId);
        currentScan = remains.scan(objects.prefix(""), Keys.first());
        olderScan = remains.scan(Names.versions(bucketId).prefix(""), Keys.first());
        current = read(currentScan);
        older = read(olderScan);
    }

    @Nullable
    Mended next() throws IOException {
        Found found = take();
        if (found == null) {
            return null;
        }
        ObjectEntry.Summary info = found.version.info();
        boolean isLatest = !info.key().equals(seenKey);
        boolean isNull = VersionIds.isNull(info.sequence());
        boolean needsId = isNull && !isLatest && hasSeenNull;
        seenKey = info.key();
        hasSeenNull = isNull || (hasSeenNull && !isLatest);
        boolean isCurrent = isLatest && !info.isDeleteMarker();
        // The odd number after a null version's own is never given out.
        return new Mended(
                needsId ? found.version.withSequence(info.sequence() + 1) : found.version,
                isCurrent,
                needsId || isCurrent != found.isCurrent);
    }

    private @Nullable Found take() throws IOException {
        Found first = current;
        Found second = older;
        if (first == null && second == null) {
            return null;
        }
        int order = first == null ? 1 : second == null ? -1 : ORDER.compare(first, second);
        if (order <= 0) {
            current = read(currentScan);
        }
        if (order >= 0) {
            older = read(olderScan);
        }
        if (first != null && second != null && order == 0) {
            return WORTH.compare(first.version.info(), second.version.info()) >= 0 ? first : second;
        }
        return order < 0 ? first : second;
    }

    private @Nullable Found read(Scan scan) throws IOException {
        Entry entry = scan.next();
        return entry == null ? null : new Found(ObjectEntry.decode(entry), objects.holds(entry.key()));
    }
}
