package io.onefold.objects.internal.tree;

import io.onefold.core.Address;
import io.onefold.core.Session;
import io.onefold.objects.internal.sorted.Cursor;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Layer;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One version of a tree, read through a session. This is the Object Metadata Tree (OMT) of Andrzej Jackowski's "Adapting
 * Distributed Storage with Deduplication to Cloud Use Cases". All leaves are equally deep, and every node that is not the
 * last of its level is at least half full.
 */
public record MetadataTree(NodeCache nodes, Session session, Address root) implements Layer {

    /** The paper's S: the most entries in a node. With {@link Entry#MAX_WEIGHT_BYTES}, a node fits in a block. */
    public static final int MAX_NODE_ENTRIES = 64;

    @Override
    public @Nullable Entry find(byte[] key) throws IOException {
        Node node = nodes.read(session, root);
        for (int index = node.floor(key); index >= 0; index = node.floor(key)) {
            if (node.isLeaf()) {
                return Arrays.equals(node.key(index), key) ? node.entries().get(index) : null;
            }
            if (node.level() == 1 && !node.pointer(index).mayHold(key)) {
                return null;
            }
            node = nodes.read(session, node.child(index));
        }
        return null;
    }

    @Override
    public Cursor from(byte[] key) throws IOException {
        return new TreeCursor(this, key);
    }
}
