package io.onefold.server.internal.storage;

import io.onefold.objects.BucketInfo;
import java.time.Instant;

/**
 * A bucket, as reports and the admin API show it.
 *
 * @param noncurrentVersions these include delete markers
 * @param givenBytes the size of all versions
 * @param uploadBytes the size of the parts of unfinished uploads
 */
public record BucketSummary(
        String name,
        String owner,
        Instant created,
        long objects,
        long noncurrentVersions,
        long givenBytes,
        long uploadBytes) {

    static BucketSummary of(BucketInfo info) {
        return new BucketSummary(
                info.name(),
                info.owner(),
                info.created(),
                info.objectCount(),
                info.versionCount(),
                info.sizeBytes(),
                info.uploadBytes());
    }
}
