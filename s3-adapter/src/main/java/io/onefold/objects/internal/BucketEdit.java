package io.onefold.objects.internal;

import static java.util.Objects.requireNonNull;

import io.onefold.objects.Deleted;
import io.onefold.objects.Deletion;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.Precondition;
import io.onefold.objects.Versioning;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.Content;
import io.onefold.objects.internal.entry.Counts;
import io.onefold.objects.internal.entry.Errand;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.NullPlace;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.objects.internal.entry.PartEntry;
import io.onefold.objects.internal.entry.Traits;
import io.onefold.objects.internal.entry.UploadEntry;
import io.onefold.objects.internal.entry.Usage;
import io.onefold.objects.internal.entry.VersionIds;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.table.Scan;
import io.onefold.objects.internal.table.Transaction;
import io.onefold.objects.internal.table.View;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The one place that adds or removes a version or a part, so that locks and quotas hold for every caller and a bucket's
 * counts stay exact. A method that refuses has changed nothing. Call {@link #save} in the end.
 */
final class BucketEdit {
    private final Transaction transaction;
    private final BucketEntry bucket;
    private final Instant now;
    private Usage usage;
    private long lastSequence;

    record Outcome(Optional<ObjectInfo> found, Optional<ObjectInfo> marker, Optional<ObjectStoreException> refusal)
            implements Deleted {}

    BucketEdit(Transaction transaction, BucketName name, Instant now) throws IOException {
        this.transaction = transaction;
        this.bucket = name.requireIn(transaction);
        this.now = now;
        usage = bucket.usage();
        lastSequence = bucket.lastSequence();
    }

    BucketEntry bucket() {
        return bucket;
    }

    History history(String key) {
        return new History(transaction, bucket, key);
    }

    ObjectEntry.Summary put(
            String key,
            Content content,
            Traits traits,
            int partCount,
            ObjectEntry.@Nullable Multipart multipart,
            Precondition precondition)
            throws IOException {
        History history = history(key);
        if (!precondition.equals(Precondition.none())) {
            history.check(precondition, history.currentInfo());
        }
        makeWay(history);
        Traits locked = traits.with(Locks.withDefault(bucket.settings(), traits.settings(), now));
        ObjectEntry.Summary info =
                new ObjectEntry.Summary(key, nextSequence(key), now, content.digests(), locked, partCount);
        add(new ObjectEntry(info, content.data(), multipart), true);
        return info;
    }

    /** Takes in a version from another store, with its id and time. Returns false if it, or a newer one in its place, is here. */
    boolean adopt(ObjectEntry version) throws IOException {
        ObjectEntry.Summary info = version.info();
        History history = history(info.key());
        if (!lacks(history, info)) {
            return false;
        }
        Entry replaced = history.find(info.versionId());
        if (replaced != null) {
            delete(Deletion.of(info.key(), info.versionId()));
        }
        Entry current = history.current();
        Entry newest = current != null ? current : history.newestNoncurrent();
        boolean isNewest = newest == null || ObjectEntry.decodeInfo(newest).sequence() < info.sequence();
        if (isNewest && current != null) {
            move(current);
        }
        add(version, isNewest && !info.isDeleteMarker());
        if (VersionIds.isNull(info.sequence()) && bucket.settings().versioning() != Versioning.OFF) {
            transaction.put(NullPlace.encode(bucket, info.key(), info.sequence()));
        }
        lastSequence = Math.max(lastSequence, info.sequence());
        return true;
    }

    static boolean lacks(History history, ObjectInfo version) throws IOException {
        Entry same = history.find(version.versionId());
        return same == null || ObjectEntry.decodeInfo(same).lastModified().isBefore(version.lastModified());
    }

    Deleted delete(Deletion deletion) throws IOException {
        History history = history(deletion.key());
        boolean namesVersion = !deletion.versionId().isEmpty();
        Entry entry = namesVersion ? history.find(deletion.versionId()) : history.current();
        Optional<ObjectInfo> found = entry == null ? Optional.empty() : Optional.of(ObjectEntry.decodeInfo(entry));
        if (found.isEmpty()
                && !namesVersion
                && !deletion.precondition().holds(found)
                && history.newestNoncurrent() != null) {
            throw history.preconditionFailed();
        }
        history.check(deletion.precondition(), found);
        if (!namesVersion && bucket.settings().versioning() != Versioning.OFF) {
            makeWay(history);
            ObjectEntry marker = ObjectEntry.marker(deletion.key(), nextSequence(deletion.key()), now, "");
            add(marker, false);
            return new Outcome(found, Optional.of(marker.info()), Optional.empty());
        }
        if (entry != null) {
            boolean wasCurrent = isCurrent(entry);
            ObjectEntry.Summary removed = remove(entry, deletion.bypassesGovernance());
            if (wasCurrent || removed.isDeleteMarker()) {
                promote(history, removed.sequence(), wasCurrent);
            }
        }
        return new Outcome(found, Optional.empty(), Optional.empty());
    }

    void putPart(UploadEntry upload, PartEntry part) throws IOException {
        Entry old = transaction.get(upload.partKey(part.info().number()));
        usage = usage.plusUploaded(part.info().sizeBytes() - sizeOfPart(old));
        transaction.put(part.encode(upload));
    }

    static long sizeOfPart(@Nullable Entry part) throws IOException {
        return part == null ? 0 : PartEntry.decode(part).info().sizeBytes();
    }

    void endUpload(UploadEntry upload) throws IOException {
        Scan parts = transaction.scan(upload.partsPrefix(), upload.partsPrefix());
        for (Entry part = parts.next(); part != null; part = parts.next()) {
            usage = usage.plusUploaded(-sizeOfPart(part));
        }
        transaction.delete(upload.tableKey());
        transaction.drop(upload.partsPrefix());
    }

    void save() throws IOException {
        Counts counts = Counts.in(transaction);
        long growthBytes = usage.givenBytes() - bucket.usage().givenBytes();
        checkGrowth(counts.beforeGrowth(bucket, growthBytes), growthBytes);
        if (!usage.equals(bucket.usage()) || lastSequence != bucket.lastSequence()) {
            counts.save(transaction, bucket, usage, lastSequence);
        }
    }

    /** The bucket as {@link #checkGrowth} needs it. */
    static BucketEntry withQuotaUsage(View view, BucketEntry bucket) throws IOException {
        return bucket.settings().quota().isPresent() ? Counts.in(view).exact(bucket) : bucket;
    }

    static void checkGrowth(BucketEntry bucket, long growthBytes) throws ObjectStoreException {
        OptionalLong quota = bucket.settings().quota();
        long givenBytes = bucket.usage().givenBytes();
        if (quota.isPresent() && growthBytes > 0 && growthBytes > quota.getAsLong() - givenBytes) {
            throw new ObjectStoreException(
                    Reason.QUOTA_EXCEEDED,
                    "the write would take bucket '" + bucket.name() + "' past its quota of " + quota.getAsLong()
                            + " bytes; its versions and unfinished uploads have " + givenBytes + " bytes");
        }
    }

    /** Clears the key's place for a newer version or marker. */
    private void makeWay(History history) throws IOException {
        Entry replaced = history.replacedByWrite();
        if (replaced != null) {
            remove(replaced, false);
        }
        Entry current = bucket.settings().versioning() == Versioning.OFF ? null : history.current();
        if (current != null) {
            move(current);
        }
    }

    /** Makes the version before the one that was removed current, if that is the newest now and not a marker. */
    private void promote(History history, long removedSequence, boolean wasCurrent) throws IOException {
        // Starting at the removed one passes none of the deletions that emptying a key from its newest end leaves.
        Entry next = history.noncurrentFrom(removedSequence);
        if (next == null) {
            dropNullPlaceIfEmpty(history);
            return;
        }
        if (ObjectEntry.decodeInfo(next).isDeleteMarker()) {
            return;
        }
        if (wasCurrent
                || (history.current() == null
                        && Arrays.equals(
                                next.key(),
                                requireNonNull(history.newestNoncurrent()).key()))) {
            move(next);
        }
    }

    private void dropNullPlaceIfEmpty(History history) throws IOException {
        if (history.sequenceOf(ObjectInfo.NULL_VERSION) > 0
                && history.current() == null
                && history.newestNoncurrent() == null) {
            transaction.delete(NullPlace.key(bucket, history.key()));
        }
    }

    /** Moves a version into or out of the current objects. */
    private void move(Entry entry) throws IOException {
        ObjectEntry version = ObjectEntry.decode(entry);
        transaction.delete(entry.key());
        usage = usage.plus(-1, version.info(), isCurrent(entry));
        add(version, !isCurrent(entry));
    }

    private void add(ObjectEntry version, boolean asCurrent) {
        ObjectEntry.Summary info = version.info();
        transaction.put(version.encode(
                asCurrent ? bucket.objectKey(info.key()) : bucket.versionKey(info.key(), info.sequence())));
        usage = usage.plus(1, info, asCurrent);
    }

    private ObjectEntry.Summary remove(Entry entry, boolean bypassGovernance) throws IOException {
        ObjectEntry.Summary info = ObjectEntry.decodeInfo(entry);
        Locks.checkRemoval(info, now, bypassGovernance);
        if (info.tiered() != null) {
            transaction.put(Errand.of(bucket.name(), info).asTombstone());
        }
        transaction.delete(entry.key());
        usage = usage.plus(-1, info, isCurrent(entry));
        return info;
    }

    private boolean isCurrent(Entry entry) {
        return Names.objects(bucket.id()).holds(entry.key());
    }

    private long nextSequence(String key) throws IOException {
        Versioning versioning = bucket.settings().versioning();
        if (versioning == Versioning.OFF) {
            return 0;
        }
        long last = Math.max(lastSequence, Counts.in(transaction).lastSequence(bucket, key));
        lastSequence = VersionIds.next(last, now, versioning == Versioning.SUSPENDED);
        if (versioning == Versioning.SUSPENDED) {
            transaction.put(NullPlace.encode(bucket, key, lastSequence));
        }
        return lastSequence;
    }
}
