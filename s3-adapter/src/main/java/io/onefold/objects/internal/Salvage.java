package io.onefold.objects.internal;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.Onefold;
import io.onefold.core.OnefoldException;
import io.onefold.core.Session;
import io.onefold.objects.BucketSettings;
import io.onefold.objects.Damage;
import io.onefold.objects.Users;
import io.onefold.objects.Versioning;
import io.onefold.objects.internal.entry.Annex;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.IdCounter;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.objects.internal.entry.PartEntry;
import io.onefold.objects.internal.entry.Usage;
import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.sorted.Cursor;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.sorted.Layer;
import io.onefold.objects.internal.sorted.Overlay;
import io.onefold.objects.internal.table.Remains;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.TableSettings;
import io.onefold.objects.internal.tree.NodeCache;
import io.onefold.objects.internal.tree.TreeBuilder;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes what {@link Remains} of a damaged table as a new tree, in which buckets, objects and parts agree again. */
public final class Salvage {
    private static final String OLDER_MAY_SHOW = "; an older version or a deleted key may be back";

    private final Remains remains;
    private final Instant now = Instant.now();
    private final NavigableMap<Long, BucketEntry> buckets = new TreeMap<>();
    private final List<String> madeUpNames = new ArrayList<>();
    private final List<String> bucketsWithoutAnnex = new ArrayList<>();
    private long droppedParts;

    private Salvage(Remains remains) {
        this.remains = remains;
    }

    public static boolean run(Onefold store, Consumer<String> report) throws IOException {
        return Table.whileClosed(store, session -> {
            requireAllFolders(store);
            NodeCache nodes = new NodeCache(TableSettings.DEFAULTS.cacheBytes());
            Remains remains = Remains.ifDamaged(session, nodes);
            if (remains == null) {
                return false;
            }
            Salvage salvage = new Salvage(remains);
            salvage.recount();
            Address tree = salvage.write(session, nodes);
            session.prepare();
            // A folder that failed on the way made its blocks look lost.
            requireAllFolders(store);
            // Before the commit, so that a crash cannot leave a loss untold.
            salvage.describe(report);
            remains.replaceWith(tree);
            return true;
        });
    }

    private static void requireAllFolders(Onefold store) throws OnefoldException {
        if (store.protection().lostFolders() > 0) {
            throw new OnefoldException("nothing is forgotten while a folder is lost, since it may hold what is missing:"
                    + " bring it back, or replace it and run a repair");
        }
    }

    /** The buckets' own entries come first in the table. */
    private void recount() throws IOException {
        Cursor cursor = remains.layers().from(Keys.first());
        for (Entry entry = nextLive(cursor); entry != null; entry = nextLive(cursor)) {
            long id = Names.bucketIdOf(entry.key());
            if (Names.BUCKETS.holds(entry.key())) {
                BucketEntry bucket = BucketEntry.decode(entry);
                buckets.put(bucket.id(), withWholeAnnex(bucket.with(Usage.NONE, bucket.lastSequence())));
            } else if (Names.objects(id).holds(entry.key())
                    || Names.versions(id).holds(entry.key())) {
                buckets.put(id, withVersion(bucketOrMadeUp(id), entry));
            } else if (Names.uploads(id).holds(entry.key())) {
                buckets.put(id, bucketOrMadeUp(id));
            } else if (Names.parts(id).holds(entry.key()) && !isPartWithoutUpload(entry)) {
                BucketEntry bucket = bucketOrMadeUp(id);
                buckets.put(
                        id,
                        bucket.with(bucket.usage().plusUploaded(BucketEdit.sizeOfPart(entry)), bucket.lastSequence()));
            }
        }
    }

    /** The bucket's own entry may be lost, or older than its versions, so they show what its settings must be. */
    private static BucketEntry withVersion(BucketEntry bucket, Entry entry) throws IOException {
        ObjectEntry.Summary version = ObjectEntry.decodeInfo(entry);
        boolean isCurrent = Names.objects(bucket.id()).holds(entry.key());
        BucketSettings settings = bucket.settings();
        if (version.settings().hasLegalHold() || version.settings().retention().isPresent()) {
            settings = settings.withVersioning(Versioning.ENABLED).withObjectLock();
        } else if (settings.versioning() == Versioning.OFF && (!isCurrent || version.sequence() > 0)) {
            settings = settings.withVersioning(Versioning.ENABLED);
        }
        return bucket.with(
                        bucket.usage().plus(1, version, isCurrent), Math.max(bucket.lastSequence(), version.sequence()))
                .with(settings, bucket.annex());
    }

    private BucketEntry withWholeAnnex(BucketEntry bucket) throws IOException {
        try {
            Annex.read(remains.layers()::find, bucket);
            return bucket;
        } catch (CorruptDataException lost) {
            bucketsWithoutAnnex.add(bucket.name());
            return bucket.with(bucket.settings(), new Annex(bucket.annex().revision() + 1, 0));
        }
    }

    private BucketEntry bucketOrMadeUp(long id) throws IOException {
        BucketEntry known = buckets.get(id);
        if (known != null) {
            return known;
        }
        String name = "lost-" + id;
        for (int attempt = 2; isLive(Names.BUCKETS.key(name)); attempt++) {
            name = "lost-" + id + "-" + attempt;
        }
        madeUpNames.add(name);
        return BucketEntry.empty(name, id, now, Users.FIRST);
    }

    private @Nullable Address write(Session session, NodeCache nodes) throws IOException {
        Changes corrections = Changes.NONE.with(
                IdCounter.afterLoss(remains.layers(), buckets.isEmpty() ? 0 : buckets.lastKey(), now));
        for (BucketEntry bucket : buckets.values()) {
            corrections = corrections.with(bucket.encode());
        }
        Layer corrected = new Overlay(corrections, remains.layers());
        TreeBuilder builder = new TreeBuilder(nodes, session, TableSettings.DEFAULTS.nodeEntries());
        Cursor cursor = corrected.from(Keys.first());
        for (Entry entry = nextLive(cursor); entry != null; entry = nextLive(cursor)) {
            if (isPartWithoutUpload(entry)) {
                droppedParts++;
            } else {
                builder.add(entry);
            }
        }
        return builder.finish();
    }

    /** No call could list, complete or abort it. */
    private boolean isPartWithoutUpload(Entry entry) throws IOException {
        long id = Names.bucketIdOf(entry.key());
        return Names.parts(id).holds(entry.key())
                && !isLive(Names.uploads(id).key(Names.nameOf(entry.key()), PartEntry.uploadIdOf(entry)));
    }

    private boolean isLive(byte[] key) throws IOException {
        Entry entry = remains.layers().find(key);
        return entry != null && !entry.isDeletion();
    }

    private static @Nullable Entry nextLive(Cursor cursor) throws IOException {
        for (Entry entry = cursor.peek(); entry != null; entry = cursor.peek()) {
            cursor.advance();
            if (!entry.isDeletion()) {
                return entry;
            }
        }
        return null;
    }

    private void describe(Consumer<String> report) {
        for (Remains.Gap gap : remains.gaps()) {
            namesIn(gap)
                    .forEach(names -> report.accept(
                            gap.inRun()
                                    ? "lost: any recent changes to " + names + OLDER_MAY_SHOW
                                    : "lost: " + names + ", except any that are still listed"));
        }
        int batches = remains.lostBatches();
        if (batches > 0) {
            report.accept("lost: " + batches + (batches == 1 ? " batch" : " batches") + " of recent changes"
                    + (remains.logIsCut() ? ", and any earlier ones that were not merged yet" : "") + OLDER_MAY_SHOW);
        }
        if (droppedParts > 0) {
            report.accept("dropped: the parts of lost uploads, " + droppedParts + " in all");
        }
        for (String name : bucketsWithoutAnnex) {
            report.accept("lost: " + new Damage.OfNames(Damage.Kind.SETTINGS, name, "", "", "").describe()
                    + "; set them again");
        }
        for (String name : madeUpNames) {
            report.accept("kept: what a bucket held whose name is lost, as the bucket " + name);
        }
    }

    private Stream<String> namesIn(Remains.Gap gap) {
        byte[] end = gap.end();
        long firstId = gap.from().length == 0 ? 0 : Names.bucketIdOf(gap.from());
        long lastId = end == null ? Long.MAX_VALUE : Names.bucketIdOf(end);
        return Stream.concat(
                Stream.of(
                                overlap(gap, Names.BUCKETS, Damage.Kind.BUCKETS, ""),
                                overlap(gap, Names.USERS, Damage.Kind.USERS, ""),
                                overlap(gap, Names.KEYS, Damage.Kind.USERS, ""))
                        .flatMap(names -> names)
                        .distinct(),
                buckets.subMap(firstId, true, lastId, true).values().stream()
                        .flatMap(bucket -> Stream.of(
                                        overlap(gap, Names.objects(bucket.id()), Damage.Kind.OBJECTS, bucket.name()),
                                        bucket.settings().versioning() == Versioning.OFF
                                                ? Stream.<String>empty()
                                                : overlap(
                                                        gap,
                                                        Names.versions(bucket.id()),
                                                        Damage.Kind.VERSIONS,
                                                        bucket.name()),
                                        overlap(gap, Names.uploads(bucket.id()), Damage.Kind.UPLOADS, bucket.name()),
                                        overlap(gap, Names.parts(bucket.id()), Damage.Kind.UPLOADS, bucket.name()))
                                .flatMap(names -> names)
                                .distinct()));
    }

    private static Stream<String> overlap(Remains.Gap gap, Names section, Damage.Kind kind, String bucket) {
        byte[] start = section.prefix("");
        byte[] end = gap.end();
        if (!Keys.before(start, end) || !Keys.before(gap.from(), Keys.pastPrefix(start))) {
            return Stream.empty();
        }
        String from = section.holds(gap.from()) ? Names.nameOf(gap.from()) : "";
        String until = end != null && section.holds(end) ? Names.nameOf(end) : "";
        return Stream.of(new Damage.OfNames(kind, bucket, from, until, "").describe());
    }
}
