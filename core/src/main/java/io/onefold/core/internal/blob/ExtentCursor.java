package io.onefold.core.internal.blob;

import io.onefold.core.internal.block.BlockReader;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/** Walks the leaves of a range of a blob, and reads only the nodes on the way. */
final class ExtentCursor {

    /** The part of a leaf that lies in the range. */
    record Part(Extent leaf, long offset, long length) {}

    private final BlockReader reader;
    private final Deque<Iterator<Extent>> path = new ArrayDeque<>();
    private long toSkip;
    private long remaining;

    ExtentCursor(BlockReader reader, Extent blob, long offset, long length) {
        this.reader = reader;
        path.push(List.of(blob).iterator());
        toSkip = offset;
        remaining = length;
    }

    boolean hasNext() {
        return remaining > 0;
    }

    Part next() throws IOException {
        while (true) {
            while (!path.getFirst().hasNext()) {
                path.pop();
            }
            Extent extent = path.getFirst().next();
            if (extent.size() <= toSkip) {
                toSkip -= extent.size();
            } else if (extent instanceof Extent.Node node) {
                path.push(ExtentFormat.children(node, reader).iterator());
            } else {
                Part part = new Part(extent, toSkip, Math.min(extent.size() - toSkip, remaining));
                toSkip = 0;
                remaining -= part.length();
                return part;
            }
        }
    }
}
