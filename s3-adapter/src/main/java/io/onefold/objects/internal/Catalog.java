package io.onefold.objects.internal;

import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.Precondition;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.objects.internal.entry.UploadEntry;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.table.Transaction;
import io.onefold.objects.internal.table.View;
import java.io.IOException;
import java.util.Optional;

/** Finds entries by name, and is the one place that adds or removes an object, so that a bucket's counts stay exact. */
final class Catalog {
    private Catalog() {}

    static BucketEntry bucket(View view, String name) throws IOException {
        Entry entry = view.get(Names.BUCKETS.key(name));
        if (entry == null) {
            throw noSuchBucket(name);
        }
        return BucketEntry.decode(entry);
    }

    /** The bucket as it is now. One that was deleted and made again is another, and must not get the old one's writes. */
    static BucketEntry refresh(View view, BucketEntry earlier) throws IOException {
        BucketEntry bucket = bucket(view, earlier.name());
        if (bucket.id() != earlier.id()) {
            throw noSuchBucket(earlier.name());
        }
        return bucket;
    }

    static Entry object(View view, String bucket, String key) throws IOException {
        Rules.checkKey(key);
        Entry entry = view.get(bucket(view, bucket).objectKey(key));
        if (entry == null) {
            throw noSuchKey(bucket, key);
        }
        return entry;
    }

    /** Returns the object that a write to this key would replace, if the precondition allows the write. */
    static Optional<ObjectEntry.Summary> checkWrite(
            View view, BucketEntry bucket, String key, Precondition precondition) throws IOException {
        Optional<ObjectEntry.Summary> current = findInfo(view, bucket, key);
        if (!precondition.holds(current)) {
            throw current.isPresent() ? preconditionFailed(bucket, key) : noSuchKey(bucket.name(), key);
        }
        return current;
    }

    static ObjectEntry.Summary putObject(
            Transaction transaction, BucketEntry target, ObjectEntry object, Precondition precondition)
            throws IOException {
        BucketEntry bucket = refresh(transaction, target);
        Optional<ObjectEntry.Summary> old =
                checkWrite(transaction, bucket, object.info().key(), precondition);
        long growthBytes = object.info().sizeBytes()
                - old.map(ObjectEntry.Summary::sizeBytes).orElse(0L);
        transaction.put(object.encode(bucket));
        transaction.put(bucket.plus(old.isPresent() ? 0 : 1, growthBytes).encode());
        return object.info();
    }

    /** Returns how many of the keys had an object. */
    static int deleteObjects(
            Transaction transaction, String bucketName, Iterable<String> keys, Precondition precondition)
            throws IOException {
        BucketEntry bucket = bucket(transaction, bucketName);
        int deleted = 0;
        long deletedBytes = 0;
        for (String key : keys) {
            Optional<ObjectEntry.Summary> old = findInfo(transaction, bucket, key);
            if (old.isPresent()) {
                if (!precondition.holds(old)) {
                    throw preconditionFailed(bucket, key);
                }
                transaction.delete(bucket.objectKey(key));
                deleted++;
                deletedBytes += old.get().sizeBytes();
            }
        }
        if (deleted > 0) {
            transaction.put(bucket.plus(-deleted, -deletedBytes).encode());
        }
        return deleted;
    }

    static void endUpload(Transaction transaction, UploadEntry upload) {
        transaction.delete(upload.tableKey());
        transaction.drop(upload.partsPrefix());
    }

    private static Optional<ObjectEntry.Summary> findInfo(View view, BucketEntry bucket, String key)
            throws IOException {
        Entry entry = view.get(bucket.objectKey(key));
        return entry == null ? Optional.empty() : Optional.of(ObjectEntry.decodeInfo(entry));
    }

    private static ObjectStoreException noSuchBucket(String name) {
        return new ObjectStoreException(Reason.NO_SUCH_BUCKET, "there is no bucket '" + name + "'");
    }

    private static ObjectStoreException noSuchKey(String bucket, String key) {
        return new ObjectStoreException(Reason.NO_SUCH_KEY, "bucket '" + bucket + "' has no object '" + key + "'");
    }

    private static ObjectStoreException preconditionFailed(BucketEntry bucket, String key) {
        return new ObjectStoreException(
                Reason.PRECONDITION_FAILED,
                "the object '" + key + "' in bucket '" + bucket.name() + "' does not meet the request's precondition");
    }
}
