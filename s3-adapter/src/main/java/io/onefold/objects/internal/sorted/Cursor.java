package io.onefold.objects.internal.sorted;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Walks forward through entries in key order, deletions included. */
public interface Cursor {

    /** The entry that the cursor is at, or null past the last. */
    @Nullable
    Entry peek();

    /** Moves to the next entry. The cursor must be at one. */
    void advance() throws IOException;

    /** Moves to the first entry at or after {@code key} without visiting those between. It never moves back. */
    void seek(byte[] key) throws IOException;
}
