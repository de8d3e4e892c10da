package io.onefold.objects.internal.entry;

import io.onefold.objects.internal.table.Transaction;
import io.onefold.objects.internal.table.View;
import java.io.IOException;
import java.time.Instant;

/**
 * The numbers that every write to a bucket changes. One machine keeps them in the bucket's entry. A cluster's snapshot keeps
 * them by range, so that writers do not meet, and then those in the entry are only a base to reckon differences from.
 */
public interface Counts {
    static Counts in(View view) {
        return view.snapshot() instanceof Counts apart ? apart : CountsInEntries.INSTANCE;
    }

    /** The bucket with its usage, on which a transaction then depends. */
    BucketEntry exact(BucketEntry bucket) throws IOException;

    /** The bucket with its usage, as exactly as its quota needs it for this write. */
    BucketEntry beforeGrowth(BucketEntry bucket, long growthBytes) throws IOException;

    /** No version of this key has ever had a higher sequence number. */
    long lastSequence(BucketEntry bucket, String key) throws IOException;

    /** A number above those of the key's earlier uploads. */
    long nextUploadNumber(Transaction transaction, BucketEntry bucket, String key, Instant now) throws IOException;

    /** Makes the change from the numbers in {@code bucket} to these part of the transaction. */
    void save(Transaction transaction, BucketEntry bucket, Usage usage, long lastSequence);
}
