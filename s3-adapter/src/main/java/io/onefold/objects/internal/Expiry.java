package io.onefold.objects.internal;

import io.onefold.objects.Deletion;
import io.onefold.objects.Expired;
import io.onefold.objects.LifecycleRule;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.Precondition;
import io.onefold.objects.internal.entry.Annex;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.objects.internal.entry.UploadEntry;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.table.Scan;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.Transaction;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a bucket's lifecycle rules. It goes in short steps, and each decides and deletes in one transaction, so a
 * version that has just been written, tagged, locked or made current again is judged as it is then.
 */
final class Expiry {
    private static final int STEP_ENTRIES = 256;

    private final Table table;
    private final InstantSource clock;
    private final BucketEntry bucket;
    private final List<LifecycleRule> rules;

    /**
     * The last version that a step judged.
     *
     * @param time when it was written, which is when the next version of its key became noncurrent
     * @param spared the sequence numbers of its key's versions that were left, from the latest on, as far as a rule counts
     */
    private record Place(String key, OptionalLong sequence, Instant time, List<Long> spared) {
        static Place after(String key) {
            return new Place(key, OptionalLong.empty(), Instant.MAX, List.of());
        }

        Place next(VersionScan.Listed version, boolean isRemoved) {
            ObjectEntry.Summary info = version.info();
            List<Long> left = new ArrayList<>(version.isLatest() ? List.of() : spared);
            if (!isRemoved && left.size() <= SettingRules.MAX_KEPT_VERSIONS) {
                left.add(info.sequence());
            }
            return new Place(info.key(), OptionalLong.of(info.sequence()), info.lastModified(), left);
        }

        /** Whether the versions are still there that make the key's older ones noncurrent, and more than are kept. */
        boolean holdsIn(History history) throws IOException {
            for (long version : spared) {
                if (history.at(version) == null) {
                    return false;
                }
            }
            return true;
        }
    }

    /** A null place ends the pass. */
    private record Step<P>(@Nullable P place, List<Expired> deleted) {}

    private interface Stepper<P> {
        Step<P> take(Transaction transaction, BucketEdit edit, @Nullable P after, Instant now) throws IOException;
    }

    private Expiry(Table table, InstantSource clock, BucketEntry bucket, List<LifecycleRule> rules) {
        this.table = table;
        this.clock = clock;
        this.bucket = bucket;
        this.rules = rules;
    }

    static long ofAllBuckets(Table table, InstantSource clock, Buckets buckets, Consumer<List<Expired>> listener)
            throws IOException {
        LongAdder deleted = new LongAdder();
        AtomicReference<@Nullable IOException> firstFailure = new AtomicReference<>();
        Lifecycles.forEachBucket(buckets::list, name -> {
            try {
                ofBucket(table, clock, new BucketName(name, 0), listener.andThen(batch -> deleted.add(batch.size())));
            } catch (IOException failure) {
                if (failure instanceof InterruptedIOException || Lifecycles.saysBucketIsGone(failure)) {
                    throw failure;
                }
                firstFailure.compareAndSet(null, failure);
            }
        });
        IOException failure = firstFailure.get();
        if (failure != null) {
            throw failure;
        }
        return deleted.sum();
    }

    private static void ofBucket(Table table, InstantSource clock, BucketName name, Consumer<List<Expired>> listener)
            throws IOException {
        Expiry expiry = table.read(view -> {
            BucketEntry bucket = name.requireIn(view);
            return new Expiry(
                    table,
                    clock,
                    bucket,
                    Annex.read(view, bucket).lifecycle().stream()
                            .filter(LifecycleRule::isEnabled)
                            .toList());
        });
        for (String prefix : Lifecycles.prefixesOf(expiry.rules, rule -> rule.uploadDays() > 0)) {
            expiry.<UploadEntry>walk(
                    (transaction, edit, after, now) -> expiry.uploads(transaction, edit, prefix, after, now), listener);
        }
        for (String prefix : Lifecycles.prefixesOf(expiry.rules, Expiry::concernsVersions)) {
            expiry.<Place>walk(
                    (transaction, edit, after, now) -> expiry.versions(transaction, edit, prefix, after, now),
                    listener);
        }
    }

    private static boolean concernsVersions(LifecycleRule rule) {
        return rule.expiryDays() > 0
                || rule.expiryDate().isPresent()
                || rule.noncurrentDays() > 0
                || rule.removesLoneMarkers();
    }

    private <P> void walk(Stepper<P> stepper, Consumer<List<Expired>> listener) throws IOException {
        P place = null;
        do {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("applying the lifecycle rules was interrupted");
            }
            P after = place;
            Step<P> step = table.writeIfChanged(transaction -> {
                Instant now = clock.instant();
                BucketEdit edit = new BucketEdit(transaction, BucketName.exactly(bucket), now);
                if (!edit.bucket().annex().equals(bucket.annex())) {
                    // A rule that has been withdrawn must delete nothing more. The next pass has the new ones.
                    return new Step<P>(null, List.of());
                }
                Step<P> taken = stepper.take(transaction, edit, after, now);
                edit.save();
                return taken;
            });
            if (!step.deleted.isEmpty()) {
                listener.accept(step.deleted);
            }
            place = step.place;
        } while (place != null);
    }

    private Step<UploadEntry> uploads(
            Transaction transaction, BucketEdit edit, String prefix, @Nullable UploadEntry after, Instant now)
            throws IOException {
        Scan scan = transaction.scan(
                Names.uploads(bucket.id()).prefix(prefix),
                after == null ? Keys.first() : Keys.pastPrefix(after.tableKey()));
        UploadEntry last = after;
        for (int i = 0; i < STEP_ENTRIES; i++) {
            Entry entry = scan.next();
            if (entry == null) {
                return new Step<>(null, List.of());
            }
            UploadEntry upload = UploadEntry.decode(entry);
            if (isDue(rule -> rule.abortOf(upload), now)) {
                // One at a time, since each may have 10,000 parts to add up.
                edit.endUpload(upload);
                return new Step<>(upload, List.of(new Expired(bucket.name(), upload.key(), "", upload.uploadId())));
            }
            last = upload;
        }
        return new Step<>(last, List.of());
    }

    private Step<Place> versions(
            Transaction transaction, BucketEdit edit, String prefix, @Nullable Place after, Instant now)
            throws IOException {
        Place place = after != null ? after : Place.after("");
        if (!place.holdsIn(edit.history(place.key))) {
            // The next pass judges the rest of this key afresh.
            place = Place.after(place.key);
        }
        VersionScan scan = new VersionScan(
                transaction, bucket, ListQuery.all().withPrefix(prefix).withStartAfter(place.key), place.sequence);
        List<Expired> deleted = new ArrayList<>();
        for (int i = 0; i < STEP_ENTRIES && !transaction.isNearlyFull(); i++) {
            Entry entry = scan.next();
            if (entry == null) {
                return new Step<>(null, deleted);
            }
            VersionScan.Listed version = scan.decode(entry);
            ObjectEntry.Summary info = version.info();
            Deletion deletion = version.isLatest() ? ofLatest(edit, info, now) : ofNoncurrent(info, place, now);
            boolean isDeleted = false;
            if (deletion != null && deleteUnlessLocked(edit, deletion)) {
                isDeleted = true;
                deleted.add(new Expired(bucket.name(), deletion.key(), deletion.versionId(), ""));
            }
            place = place.next(version, isDeleted && !version.isLatest());
        }
        return new Step<>(place, deleted);
    }

    private @Nullable Deletion ofLatest(BucketEdit edit, ObjectEntry.Summary info, Instant now) throws IOException {
        boolean hasExpired = isDue(rule -> rule.expiryOf(info), now);
        if (!info.isDeleteMarker()) {
            return hasExpired ? Deletion.of(info.key()) : null;
        }
        boolean isUnwanted =
                hasExpired || rules.stream().anyMatch(rule -> rule.removesLoneMarkers() && rule.covers(info));
        return isUnwanted && edit.history(info.key()).noncurrentFrom(info.sequence() - 1) == null
                ? Deletion.of(info.key(), info.versionId())
                : null;
    }

    /** It is named by its sequence number too: expiry in a suspended bucket has just made a marker the null version. */
    private @Nullable Deletion ofNoncurrent(ObjectEntry.Summary info, Place successor, Instant now) {
        return isDue(rule -> rule.removalOf(info, successor.time, successor.spared.size() - 1), now)
                ? Deletion.of(info.key(), info.versionId()).withPrecondition(Precondition.ifSatisfies(info::equals))
                : null;
    }

    private static boolean deleteUnlessLocked(BucketEdit edit, Deletion deletion) throws IOException {
        try {
            edit.delete(deletion);
            return true;
        } catch (ObjectStoreException refusal) {
            if (refusal.reason() != Reason.LOCKED && refusal.reason() != Reason.PRECONDITION_FAILED) {
                throw refusal;
            }
            return false;
        }
    }

    private boolean isDue(Function<LifecycleRule, Optional<Instant>> term, Instant now) {
        return rules.stream()
                .anyMatch(rule ->
                        term.apply(rule).filter(time -> !time.isAfter(now)).isPresent());
    }
}
