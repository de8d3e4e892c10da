package io.onefold.tiering.internal.format;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import java.util.Arrays;
import java.util.Objects;

/**
 * A page's entries: one for each place where a file's tree refers to a block. A node's references have consecutive entries,
 * which come before its own, so a reader can follow the tree to any offset. The addresses are in the nodes.
 */
public final class Outline {
    public static final Coding<Outline> CODING = new Coding<>(Outline::writeTo, Outline::readFrom);

    private int[] blocks = new int[16];
    private long[] distances = new long[16];
    private int size;

    /** Adds an entry for one of the page's blocks, {@code distance} after the first of its children, or 0 if it has none. */
    public void add(int block, long distance) {
        if (size == blocks.length) {
            blocks = Arrays.copyOf(blocks, 2 * size);
            distances = Arrays.copyOf(distances, 2 * size);
        }
        blocks[size] = block;
        distances[size++] = distance;
    }

    public int size() {
        return size;
    }

    public int block(int entry) {
        return blocks[Objects.checkIndex(entry, size)];
    }

    public long distanceToChildren(int entry) {
        return distances[Objects.checkIndex(entry, size)];
    }

    void writeTo(ByteSink sink) {
        sink.varint(size);
        for (int entry = 0; entry < size; entry++) {
            sink.varint(Math.floorMod(blocks[entry] - (entry == 0 ? 0 : blocks[entry - 1]), Ids.PAGE_ENTRIES))
                    .varint(distances[entry]);
        }
    }

    static Outline readFrom(ByteSource source) throws CorruptDataException {
        Outline outline = new Outline();
        int block = 0;
        for (int left = source.varint(Ids.PAGE_ENTRIES); left > 0; left--) {
            block = (block + source.varint(Ids.PAGE_ENTRIES)) % Ids.PAGE_ENTRIES;
            outline.add(block, source.varint());
        }
        return outline;
    }
}
