package io.onefold.benchmarks;

import io.onefold.core.Onefold;
import io.onefold.objects.BucketSettings;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.Page;
import io.onefold.objects.Users;
import io.onefold.objects.Versioning;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Timeout;

/** A page of 1,000 keys in a store of many empty objects, also when it lies behind much that a listing does not show. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Timeout(time = 1, timeUnit = TimeUnit.HOURS)
public class ListingBenchmark extends Stage {
    private static final int PAGE = 1000;
    private static final int WRITERS = 1000;

    /** In the bucket "keys". A tenth as many are under one prefix in "folded", and as many again deleted in "marked". */
    @Param("10000")
    public int keys;

    /** Where the store is made and kept, since a large one takes minutes to fill; empty for a passing one. */
    @Param("")
    public String folder = "";

    private final SplittableRandom random = new SplittableRandom(1);
    private Scratch scratch;
    private Onefold store;
    private ObjectStore objects;

    @Setup
    public void open() throws Exception {
        scratch = Scratch.create();
        store = Onefold.builder((folder.isEmpty() ? scratch.path() : Path.of(folder)).resolve("keys-" + keys))
                .open();
        objects = ObjectStore.open(store);
        if (objects.listBuckets(ListQuery.all()).entries().isEmpty()) {
            fill();
        }
    }

    @Benchmark
    public Page<ObjectInfo> anywhere() throws IOException {
        return full(objects.list("keys", ListQuery.all().withStartAfter(spread(random.nextInt(keys - PAGE)))));
    }

    @Benchmark
    public Page<ObjectInfo> pastACommonPrefix() throws IOException {
        return full(objects.list("folded", ListQuery.all().withDelimiter("/")));
    }

    @Benchmark
    public Page<ObjectInfo> pastDeleteMarkers() throws IOException {
        return full(objects.list("marked", ListQuery.all()));
    }

    @TearDown
    public void close() throws IOException {
        objects.close();
        store.close();
        scratch.close();
    }

    private void fill() throws Exception {
        objects.createBucket("keys");
        objects.createBucket("folded");
        objects.createBucket("marked", Users.FIRST, BucketSettings.defaults().withVersioning(Versioning.ENABLED));
        put("keys", keys, this::spread);
        for (String bucket : List.of("folded", "marked")) {
            put(bucket, keys / 10, number -> "hidden/" + spread(number));
            put(bucket, PAGE, number -> "shown-" + spread(number));
        }
        for (int from = 0; from < keys / 10; from += PAGE) {
            objects.deleteAll(
                    "marked",
                    IntStream.range(from, from + PAGE)
                            .mapToObj(number -> "hidden/" + spread(number))
                            .toList());
        }
        objects.merge();
    }

    /** Evenly over the names that hashes have, so that later random keys fall into every leaf. */
    private String spread(int number) {
        return HexFormat.of().toHexDigits(number * Long.divideUnsigned(-1L, keys));
    }

    private void put(String bucket, int count, IntFunction<String> key) throws Exception {
        AtomicInteger next = new AtomicInteger();
        Callable<Integer> writer = () -> {
            for (int number = next.getAndIncrement(); number < count; number = next.getAndIncrement()) {
                objects.put(bucket, key.apply(number), InputStream.nullInputStream());
            }
            return count;
        };
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Integer> done : threads.invokeAll(Collections.nCopies(WRITERS, writer))) {
                done.get();
            }
        }
    }

    private static Page<ObjectInfo> full(Page<ObjectInfo> page) {
        if (page.entries().size() + page.commonPrefixes().size() != PAGE) {
            throw new IllegalStateException("a page has only " + page.entries().size() + " keys");
        }
        return page;
    }
}
