package io.onefold.objects.internal.sorted;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An immutable set of entries, which may hide those of older layers. */
public interface Layer {

    /** The entry with this key, which may be a deletion. */
    @Nullable
    Entry find(byte[] key) throws IOException;

    /** A cursor at the first entry at or after {@code key}. */
    Cursor from(byte[] key) throws IOException;

    /** Like {@link #from}, for a caller who stops at the first key that lacks {@code prefix}, so the cursor may end there. */
    default Cursor within(byte[] prefix, byte[] key) throws IOException {
        return from(key);
    }

    /** The prefix of {@code key} under which this layer hides all older entries, if there is one. */
    default byte @Nullable [] droppedPrefixOf(byte[] key) {
        return null;
    }
}
