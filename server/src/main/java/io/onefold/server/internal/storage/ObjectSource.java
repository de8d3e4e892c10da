package io.onefold.server.internal.storage;

import java.io.IOException;

/** What a restore reads from: a store, or a site's files in a cloud tier. It is safe for many threads. */
public interface ObjectSource {
    /** Opens a version, or the current one if {@code versionId} is empty. */
    Download get(String bucket, String key, String versionId) throws IOException;

    default Download get(String bucket, String key) throws IOException {
        return get(bucket, key, "");
    }

    /** The page of objects whose keys start with {@code prefix} and follow {@code after}. */
    Listing<ObjectSummary> objects(String bucket, String prefix, String after) throws IOException;

    /** Hands over every object under {@code prefix} in order, a page at a time. */
    default void forAllObjects(String bucket, String prefix, Listing.Handler<ObjectSummary> handler)
            throws IOException {
        Listing.forAll(after -> objects(bucket, prefix, after), handler);
    }
}
