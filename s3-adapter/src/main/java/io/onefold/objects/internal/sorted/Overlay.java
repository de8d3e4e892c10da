package io.onefold.objects.internal.sorted;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Two layers as one, where the newer wins. */
public record Overlay(Layer newer, Layer older) implements Layer {

    @Override
    public @Nullable Entry find(byte[] key) throws IOException {
        Entry entry = newer.find(key);
        return entry != null || newer.droppedPrefixOf(key) != null ? entry : older.find(key);
    }

    @Override
    public Cursor from(byte[] key) throws IOException {
        return merge(newer.from(key), older.from(key));
    }

    @Override
    public Cursor within(byte[] prefix, byte[] key) throws IOException {
        return merge(newer.within(prefix, key), older.within(prefix, key));
    }

    private Cursor merge(Cursor top, Cursor bottom) throws IOException {
        Merged merged = new Merged(newer, top, bottom);
        merged.settle();
        return merged;
    }

    @Override
    public byte @Nullable [] droppedPrefixOf(byte[] key) {
        byte[] prefix = newer.droppedPrefixOf(key);
        return prefix != null ? prefix : older.droppedPrefixOf(key);
    }

    private static final class Merged implements Cursor {
        private final Layer newerLayer;
        private final Cursor newer;
        private final Cursor older;
        private @Nullable Entry current;
        /** Negative if the current entry is the newer cursor's, positive if the older's, and zero if both have it. */
        private int order;

        Merged(Layer newerLayer, Cursor newer, Cursor older) {
            this.newerLayer = newerLayer;
            this.newer = newer;
            this.older = older;
        }

        @Override
        public @Nullable Entry peek() {
            return current;
        }

        @Override
        public void advance() throws IOException {
            if (order <= 0) {
                newer.advance();
            }
            if (order >= 0) {
                older.advance();
            }
            settle();
        }

        @Override
        public void seek(byte[] key) throws IOException {
            if (current != null && Keys.compare(current.key(), key) < 0) {
                newer.seek(key);
                older.seek(key);
                settle();
            }
        }

        void settle() throws IOException {
            Entry top = newer.peek();
            Entry bottom = visibleOlder();
            if (top == null || bottom == null) {
                order = top == null ? 1 : -1;
            } else {
                order = Keys.compare(top.key(), bottom.key());
            }
            current = order <= 0 ? top : bottom;
        }

        private @Nullable Entry visibleOlder() throws IOException {
            for (Entry entry = older.peek(); entry != null; entry = older.peek()) {
                byte[] dropped = newerLayer.droppedPrefixOf(entry.key());
                if (dropped == null) {
                    return entry;
                }
                older.seek(Keys.pastPrefix(dropped));
            }
            return null;
        }
    }
}
