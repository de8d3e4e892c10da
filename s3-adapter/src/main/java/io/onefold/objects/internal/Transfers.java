package io.onefold.objects.internal;

import io.onefold.core.Blob;
import io.onefold.core.BlobOutput;
import io.onefold.core.Session;
import io.onefold.objects.BucketSettings;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.Versioning;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.objects.internal.session.Sessions;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.View;
import java.io.IOException;
import java.io.InputStream;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whole versions, with their ids and times, on their way out of this store or into it. */
public record Transfers(Table table, InstantSource clock) {
    /** Gives the bytes of one of a foreign version's blobs. */
    public interface Source {
        InputStream open(Blob blob) throws IOException;
    }

    /** The version that a listing showed, if it is still there. Its blobs are kept until the session is closed. */
    public Optional<ObjectEntry> export(Session session, String bucket, ObjectEntry.Summary listed) throws IOException {
        return Sessions.retrying(() -> {
            session.renew();
            Entry entry = entryOf(table.view(session), bucket, listed.key(), listed.sequence());
            Optional<ObjectEntry> version = Optional.ofNullable(entry == null ? null : ObjectEntry.decode(entry))
                    .filter(found -> found.info().lastModified().equals(listed.lastModified()));
            for (Blob blob : version.map(ObjectEntry::blobs).orElse(List.of())) {
                Sessions.pin(session, blob);
            }
            return version;
        });
    }

    static @Nullable Entry entryOf(View view, String bucket, String key, long sequence) throws IOException {
        Entry found = view.get(Names.BUCKETS.key(bucket));
        return found == null ? null : new History(view, BucketEntry.decode(found), key).at(sequence);
    }

    /** Stores a version of another store, unless this one has it or has replaced it. Returns whether it did. */
    public boolean adopt(String bucket, ObjectEntry foreign, Source source) throws IOException {
        BucketName name = new BucketName(bucket, 0);
        ObjectEntry.Summary info = foreign.info();
        if (!table.read(view ->
                BucketEdit.lacks(new History(view, requireRoom(name.requireIn(view), info), info.key()), info))) {
            return false;
        }
        try (Session session = table.session()) {
            Blob data = foreign.data();
            ObjectEntry.Multipart parts = foreign.multipart();
            ObjectEntry own = new ObjectEntry(
                    info,
                    data == null ? null : copy(session, () -> source.open(data)),
                    parts == null
                            ? null
                            : new ObjectEntry.Multipart(
                                    parts.uploadId(), copy(session, () -> source.open(parts.partTable()))));
            return table.write(session, transaction -> {
                BucketEdit edit = new BucketEdit(transaction, name, clock.instant());
                requireRoom(edit.bucket(), info);
                boolean isNew = edit.adopt(own);
                edit.save();
                return isNew;
            });
        }
    }

    /** The least that a bucket must have to hold this version too. */
    public static BucketSettings roomFor(ObjectEntry.Summary version, BucketSettings settings) {
        boolean isLocked = version.settings().hasLegalHold()
                || version.settings().retention().isPresent();
        return isLocked
                ? settings.withVersioning(Versioning.ENABLED).withObjectLock()
                : version.sequence() > 0 && settings.versioning() == Versioning.OFF
                        ? settings.withVersioning(Versioning.ENABLED)
                        : settings;
    }

    private static BucketEntry requireRoom(BucketEntry bucket, ObjectEntry.Summary version)
            throws ObjectStoreException {
        BucketSettings needed = roomFor(version, bucket.settings());
        if (needed.versioning() != bucket.settings().versioning()
                || needed.hasObjectLock() != bucket.settings().hasObjectLock()) {
            throw new ObjectStoreException(
                    ObjectStoreException.Reason.INVALID_BUCKET_STATE,
                    "bucket '" + bucket.name() + "' needs " + (needed.hasObjectLock() ? "Object Lock" : "versioning")
                            + " to hold this version of '" + version.key() + "'");
        }
        return bucket;
    }

    static Blob copy(Session session, Sessions.Step<InputStream> source) throws IOException {
        try (InputStream in = source.run();
                BlobOutput out = session.newBlob()) {
            out.transferFrom(in);
            return out.finish();
        }
    }
}
