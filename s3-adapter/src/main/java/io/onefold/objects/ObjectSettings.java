package io.onefold.objects;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What can change about a version after it is written. It is immutable. */
public final class ObjectSettings {
    private static final ObjectSettings NONE = new ObjectSettings("", "", Map.of(), null, false);

    private final String owner;
    private final String acl;
    private final Map<String, String> tags;
    private final @Nullable Retention retention;
    private final boolean legalHold;

    private ObjectSettings(
            String owner, String acl, Map<String, String> tags, @Nullable Retention retention, boolean legalHold) {
        this.owner = owner;
        this.acl = acl;
        this.tags = tags;
        this.retention = retention;
        this.legalHold = legalHold;
    }

    /** Owned by the bucket's owner, private, with no tags and no lock. */
    public static ObjectSettings none() {
        return NONE;
    }

    /** This with another owner; an empty name stands for the bucket's. */
    public ObjectSettings withOwner(String owner) {
        return new ObjectSettings(owner, acl, tags, retention, legalHold);
    }

    /** This with the S3 server's list of grants, which the object store keeps and does not read. Empty is private. */
    public ObjectSettings withAcl(String acl) {
        return new ObjectSettings(owner, acl, tags, retention, legalHold);
    }

    /** This with these as all its tags. */
    public ObjectSettings withTags(Map<String, String> tags) {
        return new ObjectSettings(owner, acl, Collections.unmodifiableMap(new TreeMap<>(tags)), retention, legalHold);
    }

    /** This with a retention, which needs a bucket with {@linkplain BucketSettings#withObjectLock Object Lock}. */
    public ObjectSettings withRetention(Retention retention) {
        return new ObjectSettings(owner, acl, tags, retention, legalHold);
    }

    /** This with no retention. */
    public ObjectSettings withoutRetention() {
        return new ObjectSettings(owner, acl, tags, null, legalHold);
    }

    /** This with or without a hold, which keeps the version until it is lifted, and needs Object Lock. */
    public ObjectSettings withLegalHold(boolean legalHold) {
        return new ObjectSettings(owner, acl, tags, retention, legalHold);
    }

    /** See {@link #withOwner}. */
    public String owner() {
        return owner;
    }

    /** See {@link #withAcl}. */
    public String acl() {
        return acl;
    }

    /** The tags, sorted by key. */
    public Map<String, String> tags() {
        return tags;
    }

    /** The retention, which may have run out. */
    public Optional<Retention> retention() {
        return Optional.ofNullable(retention);
    }

    /** See {@link #withLegalHold}. */
    public boolean hasLegalHold() {
        return legalHold;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ObjectSettings that
                && owner.equals(that.owner)
                && acl.equals(that.acl)
                && tags.equals(that.tags)
                && Objects.equals(retention, that.retention)
                && legalHold == that.legalHold;
    }

    @Override
    public int hashCode() {
        return Objects.hash(owner, acl, tags, retention, legalHold);
    }

    @Override
    public String toString() {
        return "ObjectSettings[owner=" + owner + ", acl=" + acl + ", tags=" + tags + ", retention=" + retention
                + ", legalHold=" + legalHold + "]";
    }
}
