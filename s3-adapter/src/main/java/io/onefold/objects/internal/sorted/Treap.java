package io.onefold.objects.internal.sorted;

import java.util.ArrayDeque;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * An immutable sorted set of entries in memory, where null is the empty set. A change copies one path, so a snapshot
 * costs nothing and undoing a change is forgetting it.
 */
final class Treap {
    /** The entry's key, kept here because a search is bound by cache misses and this saves one a step. */
    private final byte[] key;

    private final Entry entry;
    private final int priority;
    private final @Nullable Treap left;
    private final @Nullable Treap right;

    private Treap(byte[] key, Entry entry, int priority, @Nullable Treap left, @Nullable Treap right) {
        this.key = key;
        this.entry = entry;
        this.priority = priority;
        this.left = left;
        this.right = right;
    }

    static Treap put(@Nullable Treap node, Entry entry) {
        if (node == null) {
            return new Treap(entry.key(), entry, ThreadLocalRandom.current().nextInt(), null, null);
        }
        int order = Keys.compare(entry.key(), node.key);
        if (order == 0) {
            return new Treap(entry.key(), entry, node.priority, node.left, node.right);
        }
        if (order < 0) {
            Treap left = put(node.left, entry);
            return left.priority > node.priority ? left.withRight(node.withLeft(left.right)) : node.withLeft(left);
        }
        Treap right = put(node.right, entry);
        return right.priority > node.priority ? right.withLeft(node.withRight(right.left)) : node.withRight(right);
    }

    static @Nullable Treap withoutPrefix(@Nullable Treap node, byte[] prefix) {
        if (node == null) {
            return null;
        }
        if (Keys.startsWith(node.key, prefix)) {
            return join(withoutPrefix(node.left, prefix), withoutPrefix(node.right, prefix));
        }
        return Keys.compare(node.key, prefix) < 0
                ? node.withRight(withoutPrefix(node.right, prefix))
                : node.withLeft(withoutPrefix(node.left, prefix));
    }

    /** The last entry at or before {@code key}. */
    static @Nullable Entry floor(@Nullable Treap root, byte[] key) {
        Entry best = null;
        for (Treap node = root; node != null; ) {
            int order = Keys.compare(node.key, key);
            if (order == 0) {
                return node.entry;
            }
            if (order < 0) {
                best = node.entry;
            }
            node = order < 0 ? node.right : node.left;
        }
        return best;
    }

    private static @Nullable Treap join(@Nullable Treap low, @Nullable Treap high) {
        if (low == null || high == null) {
            return low == null ? high : low;
        }
        return low.priority > high.priority
                ? low.withRight(join(low.right, high))
                : high.withLeft(join(low, high.left));
    }

    private Treap withLeft(@Nullable Treap child) {
        return new Treap(key, entry, priority, child, right);
    }

    private Treap withRight(@Nullable Treap child) {
        return new Treap(key, entry, priority, left, child);
    }

    static final class Walk implements Cursor {
        private final @Nullable Treap root;
        /** The current node, on top of those of its ancestors that come after it. */
        private final ArrayDeque<Treap> path = new ArrayDeque<>();

        Walk(@Nullable Treap root, byte[] from) {
            this.root = root;
            descend(from);
        }

        @Override
        public @Nullable Entry peek() {
            Treap node = path.peek();
            return node == null ? null : node.entry;
        }

        @Override
        public void advance() {
            for (Treap node = path.pop().right; node != null; node = node.left) {
                path.push(node);
            }
        }

        @Override
        public void seek(byte[] key) {
            Entry current = peek();
            if (current != null && Keys.compare(current.key(), key) < 0) {
                path.clear();
                descend(key);
            }
        }

        private void descend(byte[] key) {
            for (Treap node = root; node != null; ) {
                if (Keys.compare(node.key, key) < 0) {
                    node = node.right;
                } else {
                    path.push(node);
                    node = node.left;
                }
            }
        }
    }
}
