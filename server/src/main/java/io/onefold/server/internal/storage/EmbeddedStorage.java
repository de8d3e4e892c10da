package io.onefold.server.internal.storage;

import io.onefold.core.Onefold;
import io.onefold.core.OnefoldBuilder;
import io.onefold.core.StoreStats;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectMetadata;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.OpenObject;
import io.onefold.objects.Page;
import io.onefold.objects.WriteOptions;
import io.onefold.server.internal.node.DataFolders;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

/** A store that this process holds. */
public final class EmbeddedStorage implements Storage {
    private final Onefold engine;
    private final ObjectsOnDemand objects;
    private final Caretaker caretaker;

    private EmbeddedStorage(Onefold engine, DataFolders folders) {
        this.engine = engine;
        this.objects = new ObjectsOnDemand(engine);
        this.caretaker = new Caretaker(engine, objects, folders);
    }

    /** {@code folders} are those that the builder has. */
    public static EmbeddedStorage open(OnefoldBuilder builder, DataFolders folders) throws IOException {
        return new EmbeddedStorage(builder.open(), folders);
    }

    public ObjectStore objectStore() throws IOException {
        return objects.get();
    }

    public Caretaker caretaker() {
        return caretaker;
    }

    @Override
    public void ensureBucket(String bucket) throws IOException {
        try {
            objects.get().createBucket(bucket);
        } catch (ObjectStoreException e) {
            if (e.reason() != Reason.BUCKET_ALREADY_EXISTS) {
                throw e;
            }
        }
    }

    @Override
    public BucketSummary bucket(String bucket) throws IOException {
        return BucketSummary.of(objects.get().headBucket(bucket));
    }

    @Override
    public Listing<BucketSummary> buckets(String after) throws IOException {
        return listing(objects.get().listBuckets(ListQuery.all().withStartAfter(after)), BucketSummary::of);
    }

    @Override
    public void deleteBucket(String bucket) throws IOException {
        objects.get().deleteBucket(bucket);
    }

    @Override
    public ObjectSummary put(String bucket, String key, InputStream body, Map<String, String> metadata)
            throws IOException {
        WriteOptions options =
                WriteOptions.defaults().withMetadata(ObjectMetadata.none().withUser(metadata));
        return ObjectSummary.of(objects.get().put(bucket, key, body, options));
    }

    @Override
    public Download get(String bucket, String key) throws IOException {
        OpenObject object = objects.get().get(bucket, key);
        try {
            return new Download(ObjectSummary.of(object.info()), new FilterInputStream(object.read()) {
                @Override
                public long transferTo(OutputStream sink) throws IOException {
                    return in.transferTo(sink);
                }

                @Override
                public void close() throws IOException {
                    try (object) {
                        super.close();
                    }
                }
            });
        } catch (IOException | RuntimeException e) {
            object.close();
            throw e;
        }
    }

    @Override
    public Listing<ObjectSummary> objects(String bucket, String prefix, String after) throws IOException {
        return listing(
                objects.get().list(bucket, ListQuery.all().withPrefix(prefix).withStartAfter(after)),
                ObjectSummary::of);
    }

    @Override
    public int delete(String bucket, List<String> keys) throws IOException {
        return objects.get().deleteAll(bucket, keys);
    }

    @Override
    public Usage usage() throws IOException {
        LongAdder bucketCount = new LongAdder();
        LongAdder objectCount = new LongAdder();
        LongAdder givenBytes = new LongAdder();
        forAllBuckets(page -> page.forEach(bucket -> {
            bucketCount.increment();
            objectCount.add(bucket.objects());
            givenBytes.add(bucket.givenBytes());
        }));
        StoreStats stats = engine.stats();
        return new Usage(
                bucketCount.sum(),
                objectCount.sum(),
                givenBytes.sum(),
                stats.uniqueBytes(),
                stats.storedBytes(),
                stats.blocks(),
                stats.freeBytes(),
                Savings.of(givenBytes.sum(), stats),
                condition());
    }

    @Override
    public Condition condition() {
        return caretaker.condition();
    }

    @Override
    public Collected collect(boolean throttled) throws IOException {
        return caretaker.collect(throttled ? Caretaker.BACKGROUND_SHARE : 1);
    }

    @Override
    public Checked verify() throws IOException {
        return caretaker.verify();
    }

    @Override
    public Checked verify(String bucket, String key) throws IOException {
        return caretaker.verify(bucket, key);
    }

    @Override
    public Checked repair() throws IOException {
        return caretaker.repair();
    }

    @Override
    public void close() throws IOException {
        try (engine) {
            objects.close();
        }
    }

    private static <T, S> Listing<S> listing(Page<T> page, Function<T, S> summary) {
        return new Listing<>(page.entries().stream().map(summary).toList(), page.truncated() ? page.last() : null);
    }
}
