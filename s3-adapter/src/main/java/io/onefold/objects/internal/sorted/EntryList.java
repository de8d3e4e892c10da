package io.onefold.objects.internal.sorted;

import io.onefold.core.CorruptDataException;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The stored form of entries in ascending order, in which a key leaves out what it shares with the one before. */
public final class EntryList {
    private static final int DELETION = 0;

    private EntryList() {}

    public static void write(Encoder out, List<Entry> entries) {
        out.number(entries.size());
        byte[] previous = Keys.first();
        for (Entry entry : entries) {
            byte[] key = entry.key();
            int shared = Math.max(0, Arrays.mismatch(previous, key));
            out.number(shared).number(key.length - shared).raw(key, shared);
            if (entry.isDeletion()) {
                out.number(DELETION);
            } else {
                out.number(entry.value().length + 1L).raw(entry.value()).references(entry.references());
            }
            previous = key;
        }
    }

    public static List<Entry> read(Decoder in) throws CorruptDataException {
        int count = in.count();
        List<Entry> entries = new ArrayList<>(count);
        byte[] previous = Keys.first();
        for (int i = 0; i < count; i++) {
            int shared = in.numberUpTo(previous.length);
            byte[] key = Arrays.copyOf(previous, shared + in.count());
            in.fill(key, shared);
            int lengthPlusOne = in.count();
            entries.add(
                    lengthPlusOne == DELETION
                            ? Entry.deletion(key)
                            : Entry.of(key, in.raw(lengthPlusOne - 1), in.references()));
            previous = key;
        }
        return entries;
    }
}
