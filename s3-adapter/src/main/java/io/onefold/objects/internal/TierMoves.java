package io.onefold.objects.internal;

import io.onefold.core.Blob;
import io.onefold.core.Session;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.internal.entry.Errand;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.objects.internal.entry.Tiered;
import io.onefold.objects.internal.session.Sessions;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.table.Scan;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.Transaction;
import io.onefold.objects.internal.table.View;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A version's way to the cloud tier and back, a transaction for each step. It gets its reference before the tier gets its
 * data, so that a deletion at any time leaves a tombstone, and it lets go of its data only afterwards.
 */
public record TierMoves(Table table, InstantSource clock) {
    /** The most that one call gives. */
    public static final int MAX_ERRANDS = 10_000;

    private static final int ERRANDS_PER_TRANSACTION = 1000;
    private static final int MAX_RESTORE_DAYS = 36_500;

    /** An errand, and the entry that holds it. */
    public record Pending(Errand errand, Entry entry) {}

    private interface Step {
        ObjectEntry apply(Transaction transaction, ObjectEntry version, Tiered tiered) throws IOException;
    }

    /** Gives the version that a listing showed a reference, unless it has one. Empty if it is no longer that version. */
    public Optional<ObjectEntry.Summary> claim(String bucket, ObjectEntry.Summary listed, String reference)
            throws IOException {
        return table.writeIfChanged(transaction -> {
            Entry entry = Transfers.entryOf(transaction, bucket, listed.key(), listed.sequence());
            ObjectEntry version = entry == null ? null : ObjectEntry.decode(entry);
            if (entry == null || version == null || !version.info().equals(listed)) {
                return Optional.empty();
            }
            if (listed.tiered() != null) {
                return Optional.of(listed);
            }
            ObjectEntry claimed = version.with(new Tiered(reference, ObjectInfo.STANDARD, 0, true), version.data());
            transaction.put(claimed.encode(entry.key()));
            return Optional.of(claimed.info());
        });
    }

    /** Call it only once the file is ready in the tier. It also renames the class of a version that has moved. */
    public boolean letGo(Errand moved, String storageClass) throws IOException {
        return table.write(transaction -> {
            boolean isThere = change(
                    transaction,
                    moved,
                    (same, version, tiered) -> version.with(
                            new Tiered(
                                    moved.reference(),
                                    storageClass,
                                    tiered.restoredUntilMillis(),
                                    tiered.hasMoved() && tiered.isLocal()),
                            version.data()));
            if (!isThere) {
                // Its first tombstone may have reached the tier before its file did.
                transaction.put(moved.asTombstone());
            }
            return isThere;
        });
    }

    ObjectInfo askBack(BucketName name, String key, String versionId, int days) throws IOException {
        if (days < 1 || days > MAX_RESTORE_DAYS) {
            throw new ObjectStoreException(
                    Reason.INVALID_ARGUMENT, "a restore lasts from 1 to " + MAX_RESTORE_DAYS + " days");
        }
        return table.write(transaction -> {
            Entry entry = new History(transaction, name.requireIn(transaction), key).require(versionId);
            ObjectEntry version = ObjectEntry.decode(entry);
            Tiered tiered = version.info().tiered();
            if (tiered == null || !tiered.hasMoved()) {
                throw new ObjectStoreException(
                        Reason.INVALID_OBJECT_STATE,
                        "'" + key + "' is not in the cloud tier, so there is nothing to restore");
            }
            Instant now = clock.instant();
            if (!tiered.isLocal() && tiered.restoredUntilMillis() > now.toEpochMilli()) {
                throw new ObjectStoreException(Reason.RESTORE_IN_PROGRESS, "'" + key + "' is being restored already");
            }
            long until = Lifecycles.endOfTerm(now, days).toEpochMilli();
            transaction.put(version.with(
                            new Tiered(tiered.reference(), tiered.storageClass(), until, tiered.isLocal()),
                            version.data())
                    .encode(entry.key()));
            transaction.put(
                    Errand.of(name.name(), version.info()).asReminder(tiered.isLocal() ? until : now.toEpochMilli()));
            return version.info();
        });
    }

    /** Some of the tombstones that the tier has not been given yet. */
    public List<Pending> tombstones() throws IOException {
        return pending(Names.TOMBSTONES, entry -> true);
    }

    /** Some of the restores that are to be done or to run out, the oldest first. */
    public List<Pending> dueReminders() throws IOException {
        return pending(Names.REMINDERS, entry -> Errand.dueMillisOf(entry) <= clock.millis());
    }

    private List<Pending> pending(Names section, Predicate<Entry> isDue) throws IOException {
        return table.read(view -> {
            List<Pending> found = new ArrayList<>();
            Scan scan = view.scan(section.prefix(""), Keys.first());
            for (Entry entry = scan.next();
                    entry != null && isDue.test(entry) && found.size() < MAX_ERRANDS;
                    entry = scan.next()) {
                found.add(new Pending(Errand.decode(entry), entry));
            }
            return found;
        });
    }

    public void forget(List<Pending> done) throws IOException {
        for (int from = 0; from < done.size(); from += ERRANDS_PER_TRANSACTION) {
            List<Pending> some = done.subList(from, Math.min(done.size(), from + ERRANDS_PER_TRANSACTION));
            table.write(transaction -> {
                some.forEach(pending -> transaction.delete(pending.entry.key()));
                return true;
            });
        }
    }

    /** Does what a reminder is due for: brings the data back, lets it go again, or nothing if the version has changed. */
    public void settle(Pending reminder, Sessions.Step<InputStream> fromTier) throws IOException {
        Errand errand = reminder.errand;
        boolean isWanted = table.read(view -> find(view, errand)
                .map(found -> found.version.info())
                .filter(info -> !info.isLocal()
                        && info.restoredUntil()
                                .filter(clock.instant()::isBefore)
                                .isPresent())
                .isPresent());
        try (Session session = table.session()) {
            Blob fetched = isWanted ? Transfers.copy(session, fromTier) : null;
            table.write(session, transaction -> {
                transaction.delete(reminder.entry.key());
                return change(transaction, errand, (same, version, tiered) -> {
                    long until = tiered.restoredUntilMillis() > clock.millis() ? tiered.restoredUntilMillis() : 0;
                    Blob data = version.data() != null ? version.data() : fetched;
                    if (until > 0) {
                        same.put(errand.asReminder(data != null ? until : clock.millis()));
                    }
                    return version.with(
                            new Tiered(errand.reference(), tiered.storageClass(), until, until > 0 && data != null),
                            data);
                });
            });
        }
    }

    /** Has a reminder come again later, so that one that fails holds up no other. */
    public void postpone(Pending reminder, Duration time) throws IOException {
        table.write(transaction -> {
            transaction.delete(reminder.entry.key());
            transaction.put(reminder.errand.asReminder(clock.millis() + time.toMillis()));
            return true;
        });
    }

    private record Found(Entry entry, ObjectEntry version, Tiered tiered) {}

    private static Optional<Found> find(View view, Errand errand) throws IOException {
        Entry entry = Transfers.entryOf(view, errand.bucket(), errand.key(), errand.sequence());
        if (entry == null) {
            return Optional.empty();
        }
        ObjectEntry version = ObjectEntry.decode(entry);
        return Optional.ofNullable(version.info().tiered())
                .filter(tiered -> tiered.reference().equals(errand.reference()))
                .map(tiered -> new Found(entry, version, tiered));
    }

    /** Returns whether the version with that reference is still there. */
    private static boolean change(Transaction transaction, Errand errand, Step step) throws IOException {
        Found found = find(transaction, errand).orElse(null);
        if (found != null) {
            transaction.put(step.apply(transaction, found.version, found.tiered).encode(found.entry.key()));
        }
        return found != null;
    }
}
