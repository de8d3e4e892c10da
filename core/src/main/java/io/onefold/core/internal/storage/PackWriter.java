package io.onefold.core.internal.storage;

import io.onefold.core.internal.model.StoredBlock;
import java.io.IOException;

/** A pack being written, by one thread at a time. */
public interface PackWriter {

    /** Copies a block into the pack. */
    void add(StoredBlock block) throws IOException;

    /** How to read the block that was added as number {@code ordinal}. */
    Location locate(int ordinal);

    /** Whether the pack is large enough to be finished. */
    boolean isFull();

    /** Writes out the blocks that are still in memory. None may be added afterwards. */
    void flush() throws IOException;

    /** Makes the pack durable and has it indexed. After a {@link #flush}, other threads may locate blocks meanwhile. */
    void finish() throws IOException;

    /** Drops a pack that was not finished. */
    void discard();
}
