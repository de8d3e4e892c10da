package io.onefold.objects.internal.tree;

import io.onefold.core.Address;
import io.onefold.core.Session;
import io.onefold.objects.internal.sorted.Entry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a tree from left to right, out of entries and whole subtrees of an older one, and keeps its invariants. */
public final class TreeBuilder {
    private final NodeCache nodes;
    private final Session session;
    private final int maxEntries;
    private final int minEntries;
    /** For each level, the entries that are in no node yet. */
    private final List<List<Entry>> pending = new ArrayList<>();

    public TreeBuilder(NodeCache nodes, Session session, int maxEntries) {
        this.nodes = nodes;
        this.session = session;
        this.maxEntries = maxEntries;
        this.minEntries = maxEntries / 2;
    }

    public void add(Entry entry) throws IOException {
        add(0, entry);
    }

    /**
     * Takes a subtree as it is, unless that would leave a node before it under half full. The caller must then offer
     * what the subtree holds instead.
     */
    boolean tryReuse(Pointer subtree, int subtreeLevel) throws IOException {
        for (int level = 0; level <= subtreeLevel; level++) {
            int size = pending(level).size();
            if (size > 0 && size < minEntries) {
                return false;
            }
            flush(level);
        }
        add(subtreeLevel + 1, subtree.entry());
        return true;
    }

    /** Writes the last node of each level, and returns the root, or null for an empty tree. */
    public @Nullable Address finish() throws IOException {
        for (int level = 0; level < pending.size(); level++) {
            boolean top = pending.stream().skip(level + 1L).allMatch(List::isEmpty);
            if (top && level > 0 && pending(level).size() == 1) {
                return new Pointer(pending(level).getFirst()).address();
            }
            flush(level);
        }
        return null;
    }

    private void add(int level, Entry entry) throws IOException {
        pending(level).add(entry);
        // Half a node is held back, so that what is left over is always enough for one.
        if (pending(level).size() == maxEntries + minEntries) {
            writeNode(level, maxEntries);
        }
    }

    private void flush(int level) throws IOException {
        List<Entry> entries = pending(level);
        if (entries.size() > maxEntries) {
            writeNode(level, entries.size() / 2);
        }
        if (!entries.isEmpty()) {
            writeNode(level, entries.size());
        }
    }

    private void writeNode(int level, int size) throws IOException {
        List<Entry> taken = pending(level).subList(0, size);
        Pointer pointer = nodes.write(session, new Node(level, List.copyOf(taken)));
        taken.clear();
        add(level + 1, pointer.entry());
    }

    private List<Entry> pending(int level) {
        while (pending.size() <= level) {
            pending.add(new ArrayList<>());
        }
        return pending.get(level);
    }
}
