package io.onefold.objects.internal.range;

import io.onefold.core.Address;
import io.onefold.core.RootChange;
import io.onefold.core.Session;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Layer;
import io.onefold.objects.internal.sorted.Overlay;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.TableState;
import io.onefold.objects.internal.table.View;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The whole table at one moment, read through a session that is older.
 *
 * @param trees what {@code base} holds, as a layer
 * @param isCurrent whether it shows every commit that ended before it was asked for
 */
record Snapshot(
        Session session,
        Map<String, Address> roots,
        Layout layout,
        TableState base,
        Layer trees,
        Generation active,
        @Nullable Generation frozen,
        boolean isCurrent) {

    /** The logs that may hold {@code key}. They hold for the keys after it too, up to {@link #endAt}. */
    Layer logsAt(byte[] key) throws IOException {
        return frozen == null ? active.changesAt(key) : new Overlay(active.changesAt(key), frozen.changesAt(key));
    }

    Layer layersAt(byte[] key) throws IOException {
        return new Overlay(logsAt(key), trees);
    }

    byte[] endAt(byte[] key, byte[] limit) {
        return active.ranges.endAt(key, frozen == null ? limit : frozen.ranges.endAt(key, limit));
    }

    /** Null if that generation has been merged. */
    @Nullable
    Generation generation(long number) {
        if (number == active.ranges.generation()) {
            return active;
        }
        return frozen != null && number == frozen.ranges.generation() ? frozen : null;
    }

    /** The bucket's counts in the base. Those in an entry of the catalog's logs mean nothing. */
    Tally baseTally(BucketEntry bucket) throws IOException {
        Entry entry = new View(trees).get(Names.BUCKETS.key(bucket.name()));
        BucketEntry stored = entry == null ? null : BucketEntry.decode(entry);
        return stored == null || stored.id() != bucket.id()
                ? Tally.NONE
                : new Tally(stored.usage(), stored.lastSequence());
    }

    boolean isAllInTree() {
        return frozen == null && active.isEmpty() && base.isAllInTree();
    }

    /** A change of a root from what it names here. */
    RootChange change(String name, @Nullable Address target) {
        return new RootChange(name, roots.get(name), target);
    }

    RootChange guard(String name) {
        return change(name, roots.get(name));
    }

    /** Puts another layout in place of this one, together with {@code others}, and returns false if that is too late. */
    boolean replaceLayout(Cluster cluster, Layout next, List<RootChange> others) throws IOException {
        List<RootChange> changes = new ArrayList<>(others);
        changes.add(change(Table.ROOT, session.write(next.toBlock())));
        return cluster.commit(session, changes, List.of()) == Cluster.Outcome.COMMITTED;
    }
}
