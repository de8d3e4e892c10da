package io.onefold.objects.internal.tree;

import io.onefold.core.Address;
import io.onefold.core.Session;
import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.sorted.Cursor;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.sorted.Layer;
import io.onefold.objects.internal.sorted.Overlay;
import io.onefold.objects.internal.sorted.Span;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a new version of a tree, which shares with the old one every subtree that nothing changed. Use it once. */
public final class TreeMerge {
    /** Listings step over the deletions in a run, so logs in which they weigh more than this share make none. */
    private static final double MAX_DELETIONS_IN_RUN = 1.0 / 16;

    private final NodeCache nodes;
    private final Session session;
    private final TreeBuilder builder;

    public TreeMerge(NodeCache nodes, Session session, int maxNodeEntries) {
        if (maxNodeEntries < 4 || maxNodeEntries > MetadataTree.MAX_NODE_ENTRIES) {
            throw new IllegalArgumentException("not a size for a node: " + maxNodeEntries);
        }
        this.nodes = nodes;
        this.session = session;
        this.builder = new TreeBuilder(nodes, session, maxNodeEntries);
    }

    /** Whether these logs together can become a run, and are worth it. */
    public static boolean suitRun(List<Changes> logs) {
        return logs.stream().noneMatch(Changes::hasDrops)
                && logs.stream().mapToLong(Changes::deletionWeightBytes).sum()
                        <= logs.stream().mapToLong(Changes::weightBytes).sum() * MAX_DELETIONS_IN_RUN;
    }

    /** Writes the log's entries as a tree of their own, deletions included. This reads nothing. */
    public @Nullable Address toRun(Changes log) throws IOException {
        if (log.hasDrops()) {
            throw new IllegalArgumentException("a run cannot hold a dropped prefix");
        }
        Cursor entries = log.from(Keys.first());
        for (Entry entry = entries.peek(); entry != null; entry = entries.peek()) {
            builder.add(entry);
            entries.advance();
        }
        return builder.finish();
    }

    /** Applies the runs, oldest first, and then the log to a tree. Null stands for an empty tree. */
    public @Nullable Address intoTree(@Nullable Address root, List<Address> runs, Changes log) throws IOException {
        return intoTree(root, runs, log, Span.ALL);
    }

    /** The same for the keys in {@code span} alone, which gives the dissertation's SubOMT. See {@link SubTrees}. */
    public @Nullable Address intoTree(@Nullable Address root, List<Address> runs, Changes log, Span span)
            throws IOException {
        Layer layers = log;
        for (Address run : runs.reversed()) {
            layers = new Overlay(layers, new MetadataTree(nodes, session, run));
        }
        Cursor changes = layers.from(span.from());
        if (root != null) {
            Prefetch prefetch = Prefetch.ofLeaves(new MetadataTree(nodes, session, root), layers, log, span);
            for (Subtree subtree = prefetch.next(); subtree != null; subtree = prefetch.next()) {
                addChangesBefore(changes, subtree.from);
                if (subtree.node == null) {
                    reuse(subtree);
                } else {
                    rewrite(subtree.node, changes, log, span);
                }
            }
        }
        addChangesBefore(changes, span.end());
        return builder.finish();
    }

    private void rewrite(Node leaf, Cursor changes, Changes log, Span span) throws IOException {
        for (Entry entry : leaf.entries()) {
            if (!span.holds(entry.key())) {
                continue;
            }
            Entry change = addChangesBefore(changes, entry.key());
            boolean replaced = change != null && Arrays.equals(change.key(), entry.key());
            if (!replaced && log.droppedPrefixOf(entry.key()) == null) {
                builder.add(entry);
            }
        }
    }

    /** A subtree is opened only when the nodes before it are too small and must borrow from its left edge. */
    private void reuse(Subtree subtree) throws IOException {
        if (builder.tryReuse(subtree.pointer, subtree.level)) {
            return;
        }
        Node node = nodes.read(session, subtree.pointer.address());
        if (node.isLeaf()) {
            for (Entry entry : node.entries()) {
                builder.add(entry);
            }
        } else {
            for (Subtree child : subtree.children(node)) {
                reuse(child);
            }
        }
    }

    /** Returns the first change that is left. */
    private @Nullable Entry addChangesBefore(Cursor changes, byte @Nullable [] end) throws IOException {
        Entry change = changes.peek();
        while (change != null && Keys.before(change.key(), end)) {
            if (!change.isDeletion()) {
                builder.add(change);
            }
            changes.advance();
            change = changes.peek();
        }
        return change;
    }
}
