package io.onefold.server.internal.console;

import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.Retention;
import io.onefold.objects.RetentionMode;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one version. Without a retention, its two components are null.
 *
 * @param local false if its data is only in the cloud tier
 * @param customerKey whether it is encrypted with its uploader's own key, and so cannot be read here
 */
public record ObjectDetails(
        String key,
        String versionId,
        long sizeBytes,
        String etag,
        Instant lastModified,
        String owner,
        String storageClass,
        boolean local,
        boolean customerKey,
        @Nullable RetentionMode retention,
        @Nullable Instant retainUntil,
        boolean legalHold,
        Map<String, String> headers,
        Map<String, String> metadata,
        Map<String, String> tags) {

    static ObjectDetails of(ObjectInfo info, String bucketOwner) {
        ObjectSettings settings = info.settings();
        Map<String, String> headers = new TreeMap<>();
        info.metadata().headers().forEach((header, value) -> headers.put(header.httpName(), value));
        return new ObjectDetails(
                info.key(),
                info.versionId(),
                info.sizeBytes(),
                info.etag(),
                info.lastModified(),
                settings.owner().isEmpty() ? bucketOwner : settings.owner(),
                info.storageClass(),
                info.isLocal(),
                info.needsCustomerKey(),
                settings.retention().map(Retention::mode).orElse(null),
                settings.retention().map(Retention::until).orElse(null),
                settings.hasLegalHold(),
                headers,
                info.metadata().user(),
                settings.tags());
    }
}
