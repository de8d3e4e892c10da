package io.onefold.objects.internal;

import io.onefold.core.Session;
import io.onefold.objects.BucketInfo;
import io.onefold.objects.CompletedPart;
import io.onefold.objects.Damage;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.OpenObject;
import io.onefold.objects.Page;
import io.onefold.objects.PartInfo;
import io.onefold.objects.Precondition;
import io.onefold.objects.UploadInfo;
import io.onefold.objects.WriteOptions;
import io.onefold.objects.internal.table.Table;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** Hands each call to the part that has its rules. */
public final class TableObjectStore implements ObjectStore {
    private final Table table;
    private final InstantSource clock;
    private final Buckets buckets;
    private final WholeObjects objects;
    private final Uploads uploads;

    /** Takes over the table, and closes it in the end. */
    public TableObjectStore(Table table, InstantSource time) {
        this.table = table;
        // Times are stored in milliseconds, and a write must report what later reads will.
        clock = InstantSource.tick(time, Duration.ofMillis(1));
        buckets = new Buckets(table, clock);
        objects = new WholeObjects(table, clock);
        uploads = new Uploads(table, clock);
    }

    @Override
    public BucketInfo createBucket(String bucket) throws IOException {
        return buckets.create(bucket);
    }

    @Override
    public BucketInfo headBucket(String bucket) throws IOException {
        return buckets.head(bucket);
    }

    @Override
    public Page<BucketInfo> listBuckets(ListQuery query) throws IOException {
        return buckets.list(query);
    }

    @Override
    public void deleteBucket(String bucket) throws IOException {
        buckets.delete(bucket);
    }

    @Override
    public ObjectInfo put(String bucket, String key, InputStream body, WriteOptions options) throws IOException {
        return objects.put(bucket, key, body, options);
    }

    @Override
    public OpenObject get(String bucket, String key) throws IOException {
        return objects.get(bucket, key);
    }

    @Override
    public ObjectInfo head(String bucket, String key) throws IOException {
        return objects.head(bucket, key);
    }

    @Override
    public Page<ObjectInfo> list(String bucket, ListQuery query) throws IOException {
        return objects.list(bucket, query);
    }

    @Override
    public ObjectInfo copy(OpenObject source, String bucket, String key, WriteOptions options) throws IOException {
        return objects.copy(source, bucket, key, options);
    }

    @Override
    public boolean delete(String bucket, String key, Precondition precondition) throws IOException {
        return objects.delete(bucket, List.of(key), precondition) > 0;
    }

    @Override
    public int deleteAll(String bucket, Collection<String> keys) throws IOException {
        return objects.delete(bucket, List.copyOf(keys), Precondition.none());
    }

    @Override
    public UploadInfo createUpload(String bucket, String key, WriteOptions options) throws IOException {
        return uploads.create(bucket, key, options);
    }

    @Override
    public PartInfo putPart(
            String bucket, String key, String uploadId, int number, InputStream body, WriteOptions options)
            throws IOException {
        return uploads.putPart(new UploadName(bucket, key, uploadId), number, body, options);
    }

    @Override
    public PartInfo copyPart(
            OpenObject source, long offset, long length, String bucket, String key, String uploadId, int number)
            throws IOException {
        return uploads.copyPart(source, offset, length, new UploadName(bucket, key, uploadId), number);
    }

    @Override
    public UploadInfo headUpload(String bucket, String key, String uploadId) throws IOException {
        return uploads.head(new UploadName(bucket, key, uploadId));
    }

    @Override
    public Page<PartInfo> listParts(String bucket, String key, String uploadId, int afterNumber, int limit)
            throws IOException {
        return uploads.listParts(new UploadName(bucket, key, uploadId), afterNumber, limit);
    }

    @Override
    public Page<UploadInfo> listUploads(String bucket, ListQuery query, String afterUploadId) throws IOException {
        return uploads.list(bucket, query, afterUploadId);
    }

    @Override
    public ObjectInfo completeUpload(
            String bucket, String key, String uploadId, List<CompletedPart> parts, WriteOptions options)
            throws IOException {
        return new Completion(new UploadName(bucket, key, uploadId), List.copyOf(parts), options).run(table, clock);
    }

    @Override
    public void abortUpload(String bucket, String key, String uploadId) throws IOException {
        uploads.abort(new UploadName(bucket, key, uploadId));
    }

    @Override
    public void merge() throws IOException {
        table.mergeAll();
    }

    @Override
    public long check(String bucket, String prefix, Consumer<Damage> found) throws IOException {
        return new Inspection(table, Session::check, prefix, found).run(bucket);
    }

    @Override
    public long verify(String bucket, String prefix, Consumer<Damage> found) throws IOException {
        return new Inspection(table, Session::verify, prefix, found).run(bucket);
    }

    @Override
    public void close() {
        table.close();
    }
}
