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
    private final ObjectStore objects;

    private EmbeddedStorage(Onefold engine, ObjectStore objects) {
        this.engine = engine;
        this.objects = objects;
    }

    public static EmbeddedStorage open(OnefoldBuilder builder) throws IOException {
        Onefold engine = builder.open();
        try {
            return new EmbeddedStorage(engine, ObjectStore.open(engine));
        } catch (IOException | RuntimeException e) {
            try (engine) {
                throw e;
            }
        }
    }

    public ObjectStore objectStore() {
        return objects;
    }

    @Override
    public void ensureBucket(String bucket) throws IOException {
        try {
            objects.createBucket(bucket);
        } catch (ObjectStoreException e) {
            if (e.reason() != Reason.BUCKET_ALREADY_EXISTS) {
                throw e;
            }
        }
    }

    @Override
    public BucketSummary bucket(String bucket) throws IOException {
        return BucketSummary.of(objects.headBucket(bucket));
    }

    @Override
    public Listing<BucketSummary> buckets(String after) throws IOException {
        return listing(objects.listBuckets(ListQuery.all().withStartAfter(after)), BucketSummary::of);
    }

    @Override
    public void deleteBucket(String bucket) throws IOException {
        objects.deleteBucket(bucket);
    }

    @Override
    public ObjectSummary put(String bucket, String key, InputStream body, Map<String, String> metadata)
            throws IOException {
        WriteOptions options =
                WriteOptions.defaults().withMetadata(ObjectMetadata.none().withUser(metadata));
        return ObjectSummary.of(objects.put(bucket, key, body, options));
    }

    @Override
    public Download get(String bucket, String key) throws IOException {
        OpenObject object = objects.get(bucket, key);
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
                objects.list(bucket, ListQuery.all().withPrefix(prefix).withStartAfter(after)), ObjectSummary::of);
    }

    @Override
    public int delete(String bucket, List<String> keys) throws IOException {
        return objects.deleteAll(bucket, keys);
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
                Savings.of(givenBytes.sum(), stats));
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
