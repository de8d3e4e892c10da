package io.onefold.objects.internal.table;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.Session;
import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.sorted.Cursor;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.sorted.Layer;
import io.onefold.objects.internal.sorted.Overlay;
import io.onefold.objects.internal.tree.MetadataTree;
import io.onefold.objects.internal.tree.NodeCache;
import io.onefold.objects.internal.tree.Stretch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The live entries of a short range of keys, which needs at most one leaf of each tree. A walk by slices can pass damage.
 *
 * @param end where the next slice starts
 * @param damage if not null, it hides all of the range but these entries, which are newer than the damaged node
 */
@SuppressWarnings("ArrayRecordComponent") // Slices are never compared.
public record Slice(
        List<Entry> entries, byte[] end, @Nullable CorruptDataException damage) {

    /** Reads {@code state} with the layer {@code newer} on top of it. */
    public static Slice of(Layer newer, TableState state, NodeCache nodes, Session session, byte[] from, byte[] limit)
            throws IOException {
        Layer layers = new Overlay(newer, state.logs());
        byte[] end = limit;
        CorruptDataException damage = null;
        for (Address root : state.treesFromNewest()) {
            Stretch stretch = Stretch.around(new MetadataTree(nodes, session, root), from);
            byte[] stretchEnd = stretch.end();
            if (stretchEnd != null && Keys.before(stretchEnd, end)) {
                end = stretchEnd;
            }
            damage = stretch.damage();
            if (damage != null) {
                break;
            }
            layers = new Overlay(layers, Changes.of(stretch.entries()));
        }
        List<Entry> entries = new ArrayList<>();
        Cursor cursor = layers.from(from);
        for (Entry entry = cursor.peek(); entry != null && Keys.before(entry.key(), end); entry = cursor.peek()) {
            if (entries.size() == MetadataTree.MAX_NODE_ENTRIES) {
                return new Slice(entries, entry.key(), damage);
            }
            if (!entry.isDeletion()) {
                entries.add(entry);
            }
            cursor.advance();
        }
        return new Slice(entries, end, damage);
    }
}
