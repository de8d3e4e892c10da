package io.onefold.objects.internal;

import io.onefold.core.Blob;
import io.onefold.core.CorruptDataException;
import io.onefold.core.Session;
import io.onefold.core.SessionExpiredException;
import io.onefold.objects.Damage;
import io.onefold.objects.Versioning;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.objects.internal.entry.PartEntry;
import io.onefold.objects.internal.session.Sessions;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.table.Slice;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.tree.NodeCache;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One search for damaged objects. It takes a session and a snapshot for each slice, which bounds its pins. */
final class Inspection {
    private static final long CACHE_BYTES = 4 << 20;

    /** {@link Session#check} or {@link Session#verify}. */
    interface Probe {
        void run(Session session, Blob blob) throws IOException;
    }

    private interface Visitor {
        void visit(Session session, Entry entry) throws IOException;
    }

    private final Table table;
    private final Probe probe;
    private final String prefix;
    private final Consumer<Damage> found;
    /** Not the table's, which may remember a node that the disk has lost. */
    private final NodeCache nodes = new NodeCache(CACHE_BYTES);

    private long checked;
    /** One node may hide both a bucket's uploads and their parts, which is reported once. */
    private @Nullable Damage lastHidden;

    Inspection(Table table, Probe probe, String prefix, Consumer<Damage> found) {
        this.table = table;
        this.probe = probe;
        this.prefix = prefix;
        this.found = found;
    }

    long run(BucketName bucket) throws IOException {
        Rules.checkText(prefix, "a prefix");
        if (bucket.name().isEmpty()) {
            Queue<BucketEntry> buckets = new ArrayDeque<>();
            Walk walk = new Walk(
                    Damage.Kind.BUCKETS,
                    "",
                    Names.BUCKETS.prefix(""),
                    (session, entry) -> buckets.add(BucketEntry.decode(entry)));
            while (walk.advance()) {
                while (!buckets.isEmpty()) {
                    inspect(buckets.remove());
                }
            }
            walk(Damage.Kind.USERS, "", Names.USERS.prefix(""), (session, entry) -> {});
            walk(Damage.Kind.USERS, "", Names.KEYS.prefix(""), (session, entry) -> {});
        } else {
            inspect(table.read(bucket::requireIn));
        }
        return checked;
    }

    private void inspect(BucketEntry bucket) throws IOException {
        String name = bucket.name();
        if (bucket.annex().pieces() > 0) {
            walk(Damage.Kind.SETTINGS, name, Names.annex(bucket.id()).prefix(""), (session, entry) -> {});
        }
        Visitor version = (session, entry) -> {
            ObjectEntry object = ObjectEntry.decode(entry);
            String cause = object.info().isDeleteMarker() ? null : examine(session, object::blobs);
            if (cause != null) {
                found.accept(new Damage.OfObject(
                        name, object.info().key(), object.info().versionId(), cause));
            }
        };
        walk(Damage.Kind.OBJECTS, name, Names.objects(bucket.id()).prefix(prefix), version);
        if (bucket.settings().versioning() != Versioning.OFF) {
            walk(Damage.Kind.VERSIONS, name, Names.versions(bucket.id()).prefix(prefix), version);
            walk(Damage.Kind.VERSIONS, name, Names.nullPlaces(bucket.id()).prefix(prefix), (session, entry) -> {});
        }
        walk(Damage.Kind.UPLOADS, name, Names.uploads(bucket.id()).prefix(prefix), (session, entry) -> {});
        walk(Damage.Kind.UPLOADS, name, Names.parts(bucket.id()).prefix(prefix), (session, entry) -> {
            String cause =
                    examine(session, () -> List.of(PartEntry.decode(entry).data()));
            if (cause != null) {
                found.accept(new Damage.OfPart(
                        name,
                        Names.nameOf(entry.key()),
                        PartEntry.uploadIdOf(entry),
                        PartEntry.numberOf(entry),
                        cause));
            }
        });
    }

    /** Why the blobs cannot be read, or null if they can. */
    private @Nullable String examine(Session session, Sessions.Step<List<Blob>> blobs) throws IOException {
        String cause = null;
        try {
            List<Blob> all = blobs.run();
            for (Blob blob : all) {
                Sessions.pin(session, blob);
            }
            for (Blob blob : all) {
                probe.run(session, blob);
            }
        } catch (CorruptDataException damage) {
            cause = String.valueOf(damage.getMessage());
        }
        checked++;
        return cause;
    }

    private void walk(Damage.Kind kind, String bucket, byte[] start, Visitor visitor) throws IOException {
        Walk walk = new Walk(kind, bucket, start, visitor);
        while (walk.advance()) {
            // The visitor does the work.
        }
    }

    /** The way through the keys with one prefix. */
    private final class Walk {
        private final Damage.Kind kind;
        private final String bucket;
        private final byte[] start;
        private final byte[] limit;
        private final Visitor visitor;
        private byte[] next;
        private byte[] hiddenFrom;
        /** What hides the keys from {@link #hiddenFrom} up to {@link #next}, if anything does. */
        private @Nullable CorruptDataException hiddenBy;

        Walk(Damage.Kind kind, String bucket, byte[] start, Visitor visitor) {
            this.kind = kind;
            this.bucket = bucket;
            this.start = start;
            this.visitor = visitor;
            limit = Keys.pastPrefix(start);
            next = start;
            hiddenFrom = start;
        }

        /** Visits some more entries, or returns false if there are none. */
        boolean advance() throws IOException {
            if (!Keys.before(next, limit)) {
                reportHidden();
                return false;
            }
            table.withSession(this::visitSlice);
            return true;
        }

        /** If the session expires, the next one goes on from the entry that this one was at. */
        private Slice visitSlice(Session session) throws IOException {
            Slice slice = table.slice(session, nodes, next, limit);
            if (slice.damage() == null) {
                reportHidden();
            } else if (hiddenBy == null) {
                hiddenBy = slice.damage();
                hiddenFrom = next;
            }
            for (Entry entry : slice.entries()) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new InterruptedIOException("the check of the objects was interrupted");
                }
                try {
                    visitor.visit(session, entry);
                } catch (SessionExpiredException expired) {
                    next = entry.key();
                    return slice;
                }
            }
            next = slice.end();
            return slice;
        }

        private void reportHidden() {
            if (hiddenBy != null) {
                String cause = String.valueOf(hiddenBy.getMessage());
                hiddenBy = null;
                Damage hidden = new Damage.OfNames(kind, bucket, nameAt(hiddenFrom), nameAt(next), cause);
                if (!hidden.equals(lastHidden)) {
                    lastHidden = hidden;
                    found.accept(hidden);
                }
            }
        }

        private String nameAt(byte[] key) {
            return Keys.before(start, key) && Keys.before(key, limit) ? Names.nameOf(key) : "";
        }
    }
}
