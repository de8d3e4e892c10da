package io.onefold.objects.internal.entry;

import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Layer;
import io.onefold.objects.internal.table.Transaction;
import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Gives out the numbers of buckets and uploads: rising from 1, and never twice. */
public final class IdCounter {
    private static final byte[] KEY = Names.COUNTERS.key("id");

    private IdCounter() {}

    public static long next(Transaction transaction) throws IOException {
        long id = 1 + decode(transaction.get(KEY));
        transaction.put(encode(id));
        return id;
    }

    /**
     * A counter that is also past the numbers that were lost. Far fewer than one is given out in a microsecond, so the time
     * is past them all, even after an earlier loss.
     */
    public static Entry afterLoss(Layer remains, long highestBucketId, Instant now) throws IOException {
        long highestKnown = Math.max(decode(remains.find(KEY)), highestBucketId);
        return encode(Math.max(highestKnown, now.toEpochMilli() * 1000));
    }

    private static long decode(@Nullable Entry counter) throws IOException {
        return counter == null
                ? 0
                : new Fields(counter, Format.COUNTER).get(Field.ID).number();
    }

    private static Entry encode(long last) {
        return new FieldWriter(Format.COUNTER).number(Field.ID, last).toEntry(KEY);
    }
}
