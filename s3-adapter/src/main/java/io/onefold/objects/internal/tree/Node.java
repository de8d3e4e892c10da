package io.onefold.objects.internal.tree;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.EntryList;
import io.onefold.objects.internal.sorted.Keys;
import java.io.IOException;
import java.util.List;

/**
 * A node of a tree. It is never empty.
 *
 * @param level 0 for a leaf; the entries of any other node are {@link Pointer}s to nodes one level lower
 */
record Node(int level, List<Entry> entries) {
    private static final int MAX_LEVEL = 64;

    static Node decode(Block block) throws IOException {
        Decoder in = new Decoder(block).expect(Format.NODE);
        Node node = new Node(in.numberUpTo(MAX_LEVEL), EntryList.read(in));
        if (node.entries.isEmpty() || !(node.isLeaf() || node.entries.stream().allMatch(Pointer::isValid))) {
            throw Decoder.malformed("a node of the tree is empty or lacks a child");
        }
        return node;
    }

    Block encode() {
        Encoder out = Encoder.of(Format.NODE).number(level);
        EntryList.write(out, entries);
        return out.toBlock();
    }

    boolean isLeaf() {
        return level == 0;
    }

    int size() {
        return entries.size();
    }

    byte[] key(int index) {
        return entries.get(index).key();
    }

    Pointer pointer(int index) {
        return new Pointer(entries.get(index));
    }

    Address child(int index) {
        return pointer(index).address();
    }

    /** The index of the last entry at or before {@code key}, or -1. */
    int floor(byte[] key) {
        int low = 0;
        int high = entries.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (Keys.compare(key(middle), key) <= 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low - 1;
    }

    int weightBytes() {
        int weight = 0;
        for (Entry entry : entries) {
            weight += entry.weightBytes();
        }
        return weight;
    }
}
