package io.onefold.objects.internal;

import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.View;
import java.io.IOException;

/**
 * How a caller names a bucket.
 *
 * @param id if not 0, the one bucket that is meant: one that was deleted and made again is another
 */
record BucketName(String name, long id) {
    static BucketName exactly(BucketEntry bucket) {
        return new BucketName(bucket.name(), bucket.id());
    }

    /** Runs a write's early checks. They settle which bucket it goes to, so an old snapshot does only if that is known. */
    <T> T admit(Table table, Table.Work<View, T> checks) throws IOException {
        return id == 0 ? table.read(checks) : table.glance(checks);
    }

    BucketEntry requireIn(View view) throws IOException {
        Entry entry = view.get(Names.BUCKETS.key(name));
        BucketEntry bucket = entry == null ? null : BucketEntry.decode(entry);
        if (bucket == null || (id != 0 && id != bucket.id())) {
            throw new ObjectStoreException(
                    ObjectStoreException.Reason.NO_SUCH_BUCKET, "there is no bucket '" + name + "'");
        }
        return bucket;
    }
}
