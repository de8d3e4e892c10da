package io.onefold.objects.internal;

import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.Precondition;
import io.onefold.objects.Versioning;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.NullPlace;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.objects.internal.entry.VersionIds;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.table.View;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the versions of one key. The newest is among the current objects, unless it is a delete marker. */
record History(View view, BucketEntry bucket, String key) {
    @Nullable
    Entry current() throws IOException {
        return view.get(bucket.objectKey(key));
    }

    Optional<ObjectEntry.Summary> currentInfo() throws IOException {
        Entry entry = current();
        return entry == null ? Optional.empty() : Optional.of(ObjectEntry.decodeInfo(entry));
    }

    /** The newest of the noncurrent versions and markers whose sequence number is no higher than this. */
    @Nullable
    Entry noncurrentFrom(long sequence) throws IOException {
        return isVersioned()
                ? view.scan(Names.versions(bucket.id()).key(key), bucket.versionKey(key, sequence))
                        .next()
                : null;
    }

    @Nullable
    Entry newestNoncurrent() throws IOException {
        return noncurrentFrom(Long.MAX_VALUE);
    }

    /** A version or marker. */
    @Nullable
    Entry find(String versionId) throws IOException {
        return at(sequenceOf(versionId));
    }

    @Nullable
    Entry at(long sequence) throws IOException {
        Entry current = current();
        if (current != null && ObjectEntry.decodeInfo(current).sequence() == sequence) {
            return current;
        }
        return isVersioned() ? view.get(bucket.versionKey(key, sequence)) : null;
    }

    /** Where a version is, or was. */
    long sequenceOf(String versionId) throws IOException {
        if (!versionId.equals(ObjectInfo.NULL_VERSION)) {
            return VersionIds.sequenceOf(versionId);
        }
        return isVersioned() ? NullPlace.decode(view.get(NullPlace.key(bucket, key))) : 0;
    }

    /** A version that is not a marker; an empty id stands for the current one. */
    Entry require(String versionId) throws IOException {
        Rules.checkKey(key);
        if (versionId.isEmpty()) {
            Entry entry = current();
            if (entry == null) {
                throw noSuchKey();
            }
            return entry;
        }
        Entry entry = find(versionId);
        if (entry == null) {
            throw new ObjectStoreException(Reason.NO_SUCH_VERSION, describe() + " has no version " + versionId);
        }
        ObjectInfo info = ObjectEntry.decodeInfo(entry);
        if (info.isDeleteMarker()) {
            throw new ObjectStoreException(
                    Reason.DELETE_MARKER, "version " + versionId + " of " + describe() + " is a delete marker", info);
        }
        return entry;
    }

    /** Returns only if the precondition is true of {@code object}. */
    void check(Precondition precondition, Optional<? extends ObjectInfo> object) throws IOException {
        if (!precondition.holds(object)) {
            throw object.isPresent() ? preconditionFailed() : noSuchKey();
        }
    }

    ObjectStoreException preconditionFailed() {
        return new ObjectStoreException(
                Reason.PRECONDITION_FAILED, describe() + " does not meet the request's precondition");
    }

    /** The version that a write removes for good, if any. */
    @Nullable
    Entry replacedByWrite() throws IOException {
        return switch (bucket.settings().versioning()) {
            case OFF -> current();
            case ENABLED -> null;
            case SUSPENDED -> find(ObjectInfo.NULL_VERSION);
        };
    }

    private ObjectStoreException noSuchKey() throws IOException {
        Entry newest = newestNoncurrent();
        ObjectInfo info = newest == null ? null : ObjectEntry.decodeInfo(newest);
        return new ObjectStoreException(
                Reason.NO_SUCH_KEY,
                "bucket '" + bucket.name() + "' has no object '" + key + "'",
                info != null && info.isDeleteMarker() ? info : null);
    }

    private String describe() {
        return "the object '" + key + "' in bucket '" + bucket.name() + "'";
    }

    private boolean isVersioned() {
        return bucket.settings().versioning() != Versioning.OFF;
    }
}
