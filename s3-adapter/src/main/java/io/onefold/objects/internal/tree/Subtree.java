package io.onefold.objects.internal.tree;

import io.onefold.objects.internal.sorted.Keys;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of the old tree during a merge, with the keys that belong in it. */
final class Subtree {
    final Pointer pointer;
    final int level;
    final byte[] from;
    /** The first key of the next subtree, or null if this is the last. */
    final byte @Nullable [] end;
    /** Its top node, once the prefetch has read it, which it does only if the merge changes something inside. */
    @Nullable
    Node node;

    private Subtree(Pointer pointer, int level, byte[] from, byte @Nullable [] end) {
        this.pointer = pointer;
        this.level = level;
        this.from = from;
        this.end = end;
    }

    static Subtree whole(Pointer pointer, Node root) {
        Subtree whole = new Subtree(pointer, root.level(), Keys.first(), null);
        whole.node = root;
        return whole;
    }

    /** The subtrees under {@code top}, which is this one's top node. */
    List<Subtree> children(Node top) {
        List<Subtree> children = new ArrayList<>(top.size());
        for (int i = 0; i < top.size(); i++) {
            children.add(new Subtree(
                    top.pointer(i), level - 1, i == 0 ? from : top.key(i), i + 1 < top.size() ? top.key(i + 1) : end));
        }
        return children;
    }
}
