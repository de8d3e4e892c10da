package io.onefold.objects.internal.tree;

import io.onefold.core.CorruptDataException;
import io.onefold.objects.internal.sorted.Entry;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The leaf in which a key belongs, or the damaged node on the way to it.
 *
 * @param end the first key that belongs further right, or null if none does
 */
@SuppressWarnings("ArrayRecordComponent") // Stretches are never compared.
public record Stretch(
        List<Entry> entries,
        byte @Nullable [] end,
        @Nullable CorruptDataException damage) {

    public static Stretch around(MetadataTree tree, byte[] key) throws IOException {
        byte[] end = null;
        try {
            Node node = tree.nodes().read(tree.session(), tree.root());
            while (!node.isLeaf()) {
                int index = Math.max(0, node.floor(key));
                if (index + 1 < node.size()) {
                    end = node.key(index + 1);
                }
                node = tree.nodes().read(tree.session(), node.child(index));
            }
            return new Stretch(node.entries(), end, null);
        } catch (CorruptDataException damage) {
            return new Stretch(List.of(), end, damage);
        }
    }
}
