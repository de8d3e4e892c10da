package io.onefold.core.internal.storage;

import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.util.Comparator;

/** Blocks that are read together. Two objects for the same frame are equal. */
public interface Frame {
    /** The order in which frames lie on disk. */
    Comparator<Frame> DISK_ORDER = Comparator.comparing(Frame::pack).thenComparingLong(Frame::position);

    Id pack();

    long position();

    /** Its size when decompressed. */
    int length();

    int storedLength();

    boolean compressed();

    /** Whether reading any of it costs as much as reading all of it. */
    default boolean readsWhole() {
        return compressed();
    }

    Bytes read(int offset, int count) throws IOException;
}
