package io.onefold.objects.internal;

import io.onefold.objects.BucketInfo;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.Page;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.IdCounter;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.table.Table;
import java.io.IOException;
import java.time.InstantSource;

/** The calls on buckets. */
record Buckets(Table table, InstantSource clock) {

    BucketInfo create(String name) throws IOException {
        Rules.checkBucketName(name);
        return table.write(transaction -> {
            if (transaction.get(Names.BUCKETS.key(name)) != null) {
                throw new ObjectStoreException(Reason.BUCKET_ALREADY_EXISTS, "bucket '" + name + "' exists already");
            }
            BucketEntry bucket = new BucketEntry(name, IdCounter.next(transaction), clock.instant(), 0, 0);
            transaction.put(bucket.encode());
            return bucket;
        });
    }

    BucketInfo head(String name) throws IOException {
        return table.read(view -> Catalog.bucket(view, name));
    }

    Page<BucketInfo> list(ListQuery query) throws IOException {
        return table.read(
                view -> Listing.<BucketInfo>of(view, Names.BUCKETS, query.withDelimiter(""), "", BucketEntry::decode));
    }

    void delete(String name) throws IOException {
        table.write(transaction -> {
            BucketEntry bucket = Catalog.bucket(transaction, name);
            if (bucket.objectCount() > 0) {
                throw new ObjectStoreException(
                        Reason.BUCKET_NOT_EMPTY, "bucket '" + name + "' is not empty; delete its objects first");
            }
            transaction.delete(Names.BUCKETS.key(name));
            transaction.drop(Names.bucketPrefix(bucket.id()));
            return bucket;
        });
    }
}
