package io.onefold.objects.internal.table;

import io.onefold.objects.internal.sorted.Cursor;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The live entries whose keys start with a prefix, in order. */
public final class Scan {
    private final Cursor cursor;
    private final byte[] prefix;
    /** The cursor moves on only when asked for more, since moving may read. */
    private boolean returned;

    Scan(Cursor cursor, byte[] prefix) {
        this.cursor = cursor;
        this.prefix = prefix;
    }

    public @Nullable Entry next() throws IOException {
        while (true) {
            if (returned) {
                cursor.advance();
            }
            Entry entry = cursor.peek();
            returned = entry != null && Keys.startsWith(entry.key(), prefix);
            if (entry == null || !returned) {
                return null;
            }
            if (!entry.isDeletion()) {
                return entry;
            }
        }
    }

    /** Skips all that comes before {@code key}, which must come after the last entry returned. */
    public void skipTo(byte[] key) throws IOException {
        cursor.seek(key);
        returned = false;
    }
}
