package io.onefold.server.internal.storage;

import io.onefold.objects.ObjectInfo;
import io.onefold.objects.Retention;
import io.onefold.objects.RetentionMode;
import io.onefold.objects.Version;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A version or a delete marker, as reports and the admin API show it. Without a retention, its two components are null. */
public record VersionSummary(
        String key,
        String versionId,
        boolean latest,
        boolean deleteMarker,
        long sizeBytes,
        String etag,
        Instant lastModified,
        @Nullable RetentionMode retention,
        @Nullable Instant retainUntil,
        boolean legalHold) {

    public static VersionSummary of(Version version) {
        return of(version.info(), version.isLatest());
    }

    public static VersionSummary of(ObjectInfo info, boolean isLatest) {
        Optional<Retention> retention = info.settings().retention();
        return new VersionSummary(
                info.key(),
                info.versionId(),
                isLatest,
                info.isDeleteMarker(),
                info.sizeBytes(),
                info.etag(),
                info.lastModified(),
                retention.map(Retention::mode).orElse(null),
                retention.map(Retention::until).orElse(null),
                info.settings().hasLegalHold());
    }

    public VersionName name() {
        return new VersionName(key, versionId);
    }
}
