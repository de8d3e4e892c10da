package io.onefold.server.internal.storage;

import io.onefold.core.Maintenance;
import io.onefold.objects.ObjectStoreException;
import io.onefold.tiering.internal.site.Push;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * The objects of a store, held by this process or by a server. It is safe for many threads.
 *
 * <p>A request that S3 would refuse throws {@link ObjectStoreException}, from either implementation.
 */
public interface Storage extends ObjectSource, AutoCloseable {

    /** Makes the bucket unless it is there. */
    void ensureBucket(String bucket) throws IOException;

    BucketSummary bucket(String bucket) throws IOException;

    /** The page of buckets whose names follow {@code after}. */
    Listing<BucketSummary> buckets(String after) throws IOException;

    /** Removes a bucket that is empty. */
    void deleteBucket(String bucket) throws IOException;

    SettingsSummary settings(String bucket) throws IOException;

    /** Sets the bucket's quota, or lifts it. */
    SettingsSummary setQuota(String bucket, OptionalLong quotaBytes) throws IOException;

    /** Stores the rest of {@code body}, which stays open. If the body throws, nothing is stored and that passes through. */
    ObjectSummary put(String bucket, String key, InputStream body, Map<String, String> metadata) throws IOException;

    /** Removes up to a page of objects, and returns how many of them were there. Where versions are kept, it adds delete markers. */
    int delete(String bucket, List<String> keys) throws IOException;

    /** A page of versions and delete markers, by key and newest first. {@code after} is empty, or a page's {@code next}. */
    Listing<VersionSummary> versions(String bucket, String prefix, String after) throws IOException;

    /** Removes up to a page of versions for good, except those that are locked. */
    Spared deleteVersions(String bucket, List<VersionName> versions, boolean bypassGovernance) throws IOException;

    Accounts accounts();

    /** This or its calls throw unless the store is a cluster's. */
    ClusterAdmin cluster() throws IOException;

    /** Returns when the files can be restored from the tier. Only work in this process gives notices. */
    Push.Report push(PushRequest request, Consumer<String> notices) throws IOException;

    Usage usage() throws IOException;

    /** Throws unless the store answers, and clients should be sent here. */
    default void requireHealthy() throws IOException {
        buckets("");
    }

    Condition condition() throws IOException;

    /** Frees the room of what was deleted or replaced. If {@code throttled}, it rests as background work does. */
    Collected collect(boolean throttled) throws IOException;

    /** How far that work is, if it is under way. */
    Optional<Maintenance.Progress> progressOf(JobKind job) throws IOException;

    /** Reads and checks the whole store, and repairs nothing. */
    Checked verify() throws IOException;

    /** Reads and checks one object, or all under a {@code key} that is empty or ends in a slash. */
    Checked verify(String bucket, String key) throws IOException;

    /** Checks the whole store, puts blank folders in the place of lost ones, and rebuilds what it can. */
    Checked repair() throws IOException;

    @Override
    void close() throws IOException;

    /** Hands over every bucket in order, a page at a time. */
    default void forAllBuckets(Listing.Handler<BucketSummary> handler) throws IOException {
        Listing.forAll(this::buckets, handler);
    }

    /** Hands over every version and delete marker under {@code prefix} in order, a page at a time. */
    default void forAllVersions(String bucket, String prefix, Listing.Handler<VersionSummary> handler)
            throws IOException {
        Listing.forAll(after -> versions(bucket, prefix, after), handler);
    }
}
