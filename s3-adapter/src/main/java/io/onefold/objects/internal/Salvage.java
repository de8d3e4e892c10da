package io.onefold.objects.internal;

import io.onefold.core.Address;
import io.onefold.core.Onefold;
import io.onefold.core.OnefoldException;
import io.onefold.core.Session;
import io.onefold.objects.Damage;
import io.onefold.objects.Users;
import io.onefold.objects.Versioning;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.IdCounter;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.UserEntry;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.table.LocalTable;
import io.onefold.objects.internal.table.Remains;
import io.onefold.objects.internal.table.Scan;
import io.onefold.objects.internal.table.TableSettings;
import io.onefold.objects.internal.table.View;
import io.onefold.objects.internal.tree.NodeCache;
import io.onefold.objects.internal.tree.TreeBuilder;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes what {@link Remains} of a damaged table as a new tree, in which buckets, versions, parts and users agree again. */
public final class Salvage {
    private static final String OLDER_MAY_SHOW = "; an older version or a deleted key may be back";

    private final Remains remains;
    private final View view;
    private final boolean hasLostChanges;
    private final Instant now = Instant.now();
    private final NavigableMap<Long, SalvagedBucket> buckets = new TreeMap<>();
    private final List<String> madeUpNames = new ArrayList<>();
    private boolean hasKeys;
    private long droppedKeys;

    private Salvage(Remains remains) {
        this.remains = remains;
        view = remains.view();
        hasLostChanges = remains.lostBatches() > 0 || remains.gaps().stream().anyMatch(Remains.Gap::inRun);
    }

    public static boolean run(Onefold store, Consumer<String> report) throws IOException {
        return LocalTable.whileClosed(store, session -> {
            requireAllFolders(store);
            NodeCache nodes = new NodeCache(TableSettings.DEFAULTS.cacheBytes());
            Remains remains = Remains.ifDamaged(session, nodes);
            if (remains == null) {
                return false;
            }
            Salvage salvage = new Salvage(remains);
            salvage.findBuckets();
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

    private void findBuckets() throws IOException {
        Scan named = scan(Names.BUCKETS);
        for (Entry entry = named.next(); entry != null; entry = named.next()) {
            add(BucketEntry.decode(entry));
        }
        for (long id = bucketIdAfter(0); id != 0; id = bucketIdAfter(id)) {
            if (!buckets.containsKey(id)
                    && (scan(Names.objects(id)).next() != null
                            || scan(Names.versions(id)).next() != null
                            || scan(Names.uploads(id)).next() != null)) {
                add(BucketEntry.empty(madeUpName(id), id, now, Users.FIRST));
            }
        }
    }

    private void add(BucketEntry bucket) throws IOException {
        buckets.put(bucket.id(), new SalvagedBucket(view, bucket, hasLostChanges));
    }

    /** The next id that has any entry, or 0. */
    private long bucketIdAfter(long id) throws IOException {
        Entry entry = view.scan(Keys.first(), Names.bucketPrefix(id + 1)).next();
        return entry == null ? 0 : Names.bucketIdOf(entry.key());
    }

    private String madeUpName(long id) throws IOException {
        String name = "lost-" + id;
        for (int attempt = 2; view.get(Names.BUCKETS.key(name)) != null; attempt++) {
            name = "lost-" + id + "-" + attempt;
        }
        madeUpNames.add(name);
        return name;
    }

    private @Nullable Address write(Session session, NodeCache nodes) throws IOException {
        TreeBuilder tree = new TreeBuilder(nodes, session, TableSettings.DEFAULTS.nodeEntries());
        tree.add(IdCounter.afterLoss(remains.layers(), buckets.isEmpty() ? 0 : buckets.lastKey(), now));
        for (Entry bucket : buckets.values().stream()
                .map(bucket -> bucket.entry().encode())
                .sorted(Comparator.comparing(Entry::key, Keys::compare))
                .toList()) {
            tree.add(bucket);
        }
        writeUsers(tree);
        writeErrands(tree);
        for (SalvagedBucket bucket : buckets.values()) {
            bucket.writeTo(tree);
        }
        return tree.finish();
    }

    /** A key is kept only if its user's entry names it too, since otherwise it could not be revoked. */
    private void writeUsers(TreeBuilder tree) throws IOException {
        Scan users = scan(Names.USERS);
        for (Entry entry = users.next(); entry != null; entry = users.next()) {
            UserEntry user = UserEntry.decode(entry);
            List<String> keyIds = new ArrayList<>();
            for (String id : user.keyIds()) {
                Entry key = view.get(Names.KEYS.key(id));
                if (key != null && UserEntry.decodeKey(key).user().equals(user.name())) {
                    keyIds.add(id);
                }
            }
            tree.add(user.withKeyIds(keyIds).encode());
        }
        Scan keys = scan(Names.KEYS);
        for (Entry key = keys.next(); key != null; key = keys.next()) {
            Entry user = view.get(Names.USERS.key(UserEntry.decodeKey(key).user()));
            if (user != null && UserEntry.decode(user).keyIds().contains(Names.nameOf(key.key()))) {
                hasKeys = true;
                tree.add(key);
            } else {
                droppedKeys++;
            }
        }
    }

    /** A lost change may have brought back a deleted version, whose tombstone would take its only copy. Reminders are made anew. */
    private void writeErrands(TreeBuilder tree) throws IOException {
        if (!hasLostChanges) {
            Scan tombstones = scan(Names.TOMBSTONES);
            for (Entry entry = tombstones.next(); entry != null; entry = tombstones.next()) {
                tree.add(entry);
            }
        }
        // All are due at once, and their times rise only so that their keys do.
        AtomicLong dueMillis = new AtomicLong();
        for (SalvagedBucket bucket : buckets.values()) {
            bucket.writeReminders(tree, dueMillis::getAndIncrement);
        }
    }

    private Scan scan(Names section) throws IOException {
        return view.scan(section.prefix(""), Keys.first());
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
        long droppedParts = buckets.values().stream()
                .mapToLong(SalvagedBucket::droppedParts)
                .sum();
        if (droppedParts > 0) {
            report.accept("dropped: the parts of lost uploads, " + droppedParts + " in all");
        }
        if (droppedKeys > 0) {
            report.accept("dropped: the access keys of lost users, " + droppedKeys + " in all");
        }
        if (hasLostChanges && (hasKeys || buckets.values().stream().anyMatch(SalvagedBucket::hasDocuments))) {
            report.accept("check: a revoked access key or an earlier policy may be back");
        }
        buckets.values().forEach(bucket -> bucket.describe(report));
        for (String name : madeUpNames) {
            report.accept("kept: what a bucket held whose name, owner and settings are lost, as the bucket " + name);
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
                        .map(SalvagedBucket::entry)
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
