package io.onefold.server.internal.storage;

import io.onefold.objects.ObjectInfo;
import java.time.Instant;
import java.util.Map;

/** An object, as reports and the admin API show it. The metadata is the user's. */
public record ObjectSummary(
        String key, long sizeBytes, String etag, Instant lastModified, Map<String, String> metadata) {

    public static ObjectSummary of(ObjectInfo info) {
        return new ObjectSummary(
                info.key(),
                info.sizeBytes(),
                info.etag(),
                info.lastModified(),
                info.metadata().user());
    }
}
