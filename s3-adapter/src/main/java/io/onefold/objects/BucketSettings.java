package io.onefold.objects;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How a bucket behaves. It is immutable. */
public final class BucketSettings {
    private static final BucketSettings DEFAULTS =
            new BucketSettings(Versioning.OFF, false, null, OptionalLong.empty(), List.of(), Map.of());

    private final Versioning versioning;
    private final boolean objectLock;
    private final @Nullable DefaultRetention retention;
    private final OptionalLong quota;
    private final List<LifecycleRule> lifecycle;
    private final Map<String, String> documents;

    private BucketSettings(
            Versioning versioning,
            boolean objectLock,
            @Nullable DefaultRetention retention,
            OptionalLong quota,
            List<LifecycleRule> lifecycle,
            Map<String, String> documents) {
        this.versioning = versioning;
        this.objectLock = objectLock;
        this.retention = retention;
        this.quota = quota;
        this.lifecycle = lifecycle;
        this.documents = documents;
    }

    /** No versions, lock, quota, rules or documents. */
    public static BucketSettings defaults() {
        return DEFAULTS;
    }

    /** This with versioning enabled or suspended. */
    public BucketSettings withVersioning(Versioning versioning) {
        return new BucketSettings(versioning, objectLock, retention, quota, lifecycle, documents);
    }

    /** This with retentions and legal holds allowed. Versioning must be enabled, and both then stay on for ever. */
    public BucketSettings withObjectLock() {
        return new BucketSettings(versioning, true, retention, quota, lifecycle, documents);
    }

    /** This with a retention for new versions, which needs Object Lock. */
    public BucketSettings withDefaultRetention(DefaultRetention retention) {
        return new BucketSettings(versioning, objectLock, retention, quota, lifecycle, documents);
    }

    /** This with no retention for new versions. */
    public BucketSettings withoutDefaultRetention() {
        return new BucketSettings(versioning, objectLock, null, quota, lifecycle, documents);
    }

    /**
     * This with a limit on the bytes given: those of all versions and of the parts of unfinished uploads. No write takes
     * the bucket past it. A bucket that is past it already takes the writes that do not make it grow.
     */
    public BucketSettings withQuota(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("a quota must not be negative: " + bytes);
        }
        return new BucketSettings(versioning, objectLock, retention, OptionalLong.of(bytes), lifecycle, documents);
    }

    /** This with no quota. */
    public BucketSettings withoutQuota() {
        return new BucketSettings(versioning, objectLock, retention, OptionalLong.empty(), lifecycle, documents);
    }

    /** This with these as all the rules that {@link ObjectStore#expire} applies. */
    public BucketSettings withLifecycle(List<LifecycleRule> rules) {
        return new BucketSettings(versioning, objectLock, retention, quota, List.copyOf(rules), documents);
    }

    /**
     * This with a text that the object store keeps and does not read; an empty one removes it. Names that start with
     * {@code s3.} are the S3 server's, for a bucket's policy and the like, and those with {@code onefold.} are reserved.
     */
    public BucketSettings withDocument(String name, String text) {
        Map<String, String> changed = new TreeMap<>(documents);
        if (text.isEmpty()) {
            changed.remove(name);
        } else {
            changed.put(name, text);
        }
        return new BucketSettings(
                versioning, objectLock, retention, quota, lifecycle, Collections.unmodifiableMap(changed));
    }

    /** See {@link #withVersioning}. */
    public Versioning versioning() {
        return versioning;
    }

    /** See {@link #withObjectLock}. */
    public boolean hasObjectLock() {
        return objectLock;
    }

    /** See {@link #withDefaultRetention}. */
    public Optional<DefaultRetention> defaultRetention() {
        return Optional.ofNullable(retention);
    }

    /** See {@link #withQuota}. */
    public OptionalLong quota() {
        return quota;
    }

    /** See {@link #withLifecycle}. */
    public List<LifecycleRule> lifecycle() {
        return lifecycle;
    }

    /** The texts of {@link #withDocument}, by name. */
    public Map<String, String> documents() {
        return documents;
    }

    private List<?> values() {
        return List.of(versioning, objectLock, defaultRetention(), quota, lifecycle, documents);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BucketSettings that && values().equals(that.values());
    }

    @Override
    public int hashCode() {
        return values().hashCode();
    }

    @Override
    public String toString() {
        return "BucketSettings" + values();
    }
}
