package io.onefold.server.internal.storage;

import io.onefold.objects.BucketInfo;
import java.time.Instant;

/** A bucket, as reports and the admin API show it. */
public record BucketSummary(String name, Instant created, long objects, long givenBytes) {

    static BucketSummary of(BucketInfo info) {
        return new BucketSummary(info.name(), info.created(), info.objectCount(), info.sizeBytes());
    }
}
