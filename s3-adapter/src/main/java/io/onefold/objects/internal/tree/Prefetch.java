package io.onefold.objects.internal.tree;

import io.onefold.core.Address;
import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.sorted.Cursor;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.sorted.Layer;
import io.onefold.objects.internal.sorted.Span;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads, a batch at a time, the nodes of one level that a merge will change: the paper's OMT Prefetch, in bounded memory.
 * Each level draws on the one above it, and passes on, in key order, both the nodes it read and the subtrees that stay
 * as they are. A subtree that lies wholly under a dropped prefix, or outside the span, is left out, unread.
 */
final class Prefetch {
    private static final int BATCH_BYTES = 2 << 20;
    private static final int MAX_WAITING_SUBTREES = 8192;

    private final MetadataTree tree;
    private final @Nullable Prefetch above;
    private final int level;
    private final Changes drops;
    private final Span span;
    private final Cursor changes;
    private final ArrayDeque<Subtree> unexamined = new ArrayDeque<>();
    private final ArrayDeque<Subtree> ready = new ArrayDeque<>();

    private Prefetch(MetadataTree tree, @Nullable Prefetch above, int level, Layer changes, Changes drops, Span span)
            throws IOException {
        this.tree = tree;
        this.above = above;
        this.level = level;
        this.drops = drops;
        this.span = span;
        this.changes = changes.from(span.from());
    }

    /** The lowest level, whose only nodes that are read are leaves. */
    static Prefetch ofLeaves(MetadataTree tree, Layer changes, Changes drops, Span span) throws IOException {
        Node root = tree.nodes().read(tree.session(), tree.root());
        Prefetch prefetch = new Prefetch(tree, null, root.level(), changes, drops, span);
        prefetch.ready.add(Subtree.whole(Pointer.to(root, tree.root()), root));
        for (int level = root.level() - 1; level >= 0; level--) {
            prefetch = new Prefetch(tree, prefetch, level, changes, drops, span);
        }
        return prefetch;
    }

    @Nullable
    Subtree next() throws IOException {
        if (ready.isEmpty()) {
            fill();
        }
        return ready.poll();
    }

    private void fill() throws IOException {
        List<Subtree> wanted = new ArrayList<>();
        long weightBytes = 0;
        while (weightBytes < BATCH_BYTES && ready.size() < MAX_WAITING_SUBTREES) {
            Subtree subtree = nextFromAbove();
            if (subtree == null) {
                break;
            }
            if (isDropped(subtree) || !span.overlaps(subtree.from, subtree.end)) {
                continue;
            }
            ready.add(subtree);
            if (subtree.level == level && (!span.covers(subtree.from, subtree.end) || isChanged(subtree))) {
                wanted.add(subtree);
                weightBytes += subtree.pointer.weightBytes();
            }
        }
        List<Address> addresses =
                wanted.stream().map(subtree -> subtree.pointer.address()).toList();
        List<Node> nodes = tree.nodes().readAll(tree.session(), addresses, false);
        for (int i = 0; i < nodes.size(); i++) {
            wanted.get(i).node = nodes.get(i);
        }
    }

    private @Nullable Subtree nextFromAbove() throws IOException {
        if (unexamined.isEmpty() && above != null) {
            Subtree parent = above.next();
            if (parent == null || parent.node == null) {
                return parent;
            }
            unexamined.addAll(parent.children(parent.node));
        }
        return unexamined.poll();
    }

    private boolean isDropped(Subtree subtree) {
        byte[] prefix = drops.droppedPrefixOf(subtree.pointer.entry().key());
        return prefix != null && subtree.end != null && Keys.startsWith(subtree.end, prefix);
    }

    private boolean isChanged(Subtree subtree) throws IOException {
        changes.seek(subtree.from);
        Entry change = changes.peek();
        return (change != null && Keys.before(change.key(), subtree.end))
                || drops.dropsAnyIn(subtree.from, subtree.end);
    }
}
