package io.onefold.core.internal.checkpoint;

import io.onefold.core.Address;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.checkpoint.State.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A rank's state as a sequence of chunks, each distinct one named once: the paper's local deduplication. */
final class Chunks {
    /** A manifest must fit an array. */
    private static final int MAX_CHUNKS = 1 << 24;

    private static final int BATCH_BYTES = 1 << 20;

    final List<Integer> sizes;
    final int chunkBytes;

    private final List<Address> distinct = new ArrayList<>();
    private final Map<Address, Integer> indexes = new HashMap<>();
    /** The number of each region's first chunk, and last the number of all. */
    private final int[] firstChunks;

    private final int[] sequence;
    private final int[] firstUse;
    private int added;

    Chunks(List<Integer> sizes, int chunkBytes) throws OnefoldException {
        this.sizes = sizes;
        this.chunkBytes = chunkBytes;
        firstChunks = new int[sizes.size() + 1];
        for (int region = 0; region < sizes.size(); region++) {
            firstChunks[region + 1] = firstChunks[region] + Math.ceilDiv(sizes.get(region), chunkBytes);
            if (firstChunks[region + 1] > MAX_CHUNKS) {
                throw new OnefoldException("a rank's state may have at most " + MAX_CHUNKS
                        + " chunks; choose larger ones than " + chunkBytes + " bytes");
            }
        }
        sequence = new int[firstChunks[sizes.size()]];
        firstUse = new int[sequence.length];
    }

    /** Takes the next chunk of the state. */
    void add(Address chunk) {
        Integer known = indexes.putIfAbsent(chunk, distinct.size());
        if (known == null) {
            firstUse[distinct.size()] = added;
            distinct.add(chunk);
        }
        sequence[added++] = known == null ? distinct.size() - 1 : known;
    }

    int count() {
        return sequence.length;
    }

    /** How many chunks one step or one message takes. */
    int batch() {
        return BATCH_BYTES / chunkBytes;
    }

    long sizeBytes() {
        return sizes.stream().mapToLong(size -> size).sum();
    }

    List<Address> distinct() {
        return distinct;
    }

    /** The place among the distinct chunks, or -1. */
    int indexOf(Address chunk) {
        return indexes.getOrDefault(chunk, -1);
    }

    int indexAt(int position) {
        return sequence[position];
    }

    int firstUseOf(int index) {
        return firstUse[index];
    }

    Span spanAt(int position) {
        int found = Arrays.binarySearch(firstChunks, position);
        int region = found >= 0 ? found : -found - 2;
        while (firstChunks[region + 1] == position) {
            region++;
        }
        int offset = (position - firstChunks[region]) * chunkBytes;
        return new Span(region, offset, Math.min(chunkBytes, sizes.get(region) - offset));
    }
}
