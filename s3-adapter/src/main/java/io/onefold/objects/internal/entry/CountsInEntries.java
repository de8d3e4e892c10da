package io.onefold.objects.internal.entry;

import io.onefold.objects.internal.table.Transaction;
import java.io.IOException;
import java.time.Instant;

/** The counts of one machine, whose writes are in one order anyway. */
enum CountsInEntries implements Counts {
    INSTANCE;

    @Override
    public BucketEntry exact(BucketEntry bucket) {
        return bucket;
    }

    @Override
    public BucketEntry beforeGrowth(BucketEntry bucket, long growthBytes) {
        return bucket;
    }

    @Override
    public long lastSequence(BucketEntry bucket, String key) {
        return bucket.lastSequence();
    }

    @Override
    public long nextUploadNumber(Transaction transaction, BucketEntry bucket, String key, Instant now)
            throws IOException {
        return IdCounter.next(transaction);
    }

    @Override
    public void save(Transaction transaction, BucketEntry bucket, Usage usage, long lastSequence) {
        transaction.put(bucket.with(usage, lastSequence).encode());
    }
}
