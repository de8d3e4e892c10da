package io.onefold.objects.internal.entry;

import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.table.Transaction;
import java.io.IOException;

/** Gives out the numbers of buckets and uploads: rising from 1, and never twice. */
public final class IdCounter {
    private IdCounter() {}

    public static long next(Transaction transaction) throws IOException {
        byte[] key = Names.COUNTERS.key("id");
        Entry last = transaction.get(key);
        long id = 1
                + (last == null
                        ? 0
                        : new Fields(last, Format.COUNTER).get(Field.ID).number());
        transaction.put(new FieldWriter(Format.COUNTER).number(Field.ID, id).toEntry(key));
        return id;
    }
}
