package io.onefold.tiering.internal.read;

import io.onefold.core.CorruptDataException;
import io.onefold.core.NoSuchBlobException;
import io.onefold.core.Onefold;
import io.onefold.core.internal.Engine;
import io.onefold.objects.BucketSettings;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.Users;
import io.onefold.objects.internal.TableObjectStore;
import io.onefold.objects.internal.Transfers;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Selection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** Puts a tier's files into a store, with their versions, ids, times, metadata, tags and locks. It can be run again. */
public record StoreRestore(OpenTier tier, TierReader reader, TableObjectStore target) {
    private static final int MAX_NAMED_FAILURES = 1000;
    private static final int AT_ONCE = 4;
    private static final int KEYS_AT_A_TIME = 256;

    /**
     * Each component is a key of the JSON report.
     *
     * @param objects versions and delete markers
     * @param skipped those that the store had, or had replaced
     */
    public record Report(long objects, long bytes, long skipped, long failed, List<String> failures) {}

    private static final class Counts {
        final LongAdder objects = new LongAdder();
        final LongAdder bytes = new LongAdder();
        final LongAdder skipped = new LongAdder();
        final AtomicLong failed = new AtomicLong();
        final Queue<String> failures = new ConcurrentLinkedQueue<>();
    }

    public static StoreRestore into(OpenTier tier, Onefold store, ObjectStore objects) {
        return new StoreRestore(tier, new TierReader(tier, ((Engine) store).blocks()), (TableObjectStore) objects);
    }

    public Report run(Selection which) throws IOException {
        createBuckets(which);

        Counts counts = new Counts();
        List<TierFile> files = new ArrayList<>();
        which.forEach(tier, file -> {
            if (files.size() == KEYS_AT_A_TIME) {
                Threads.forEach(files, AT_ONCE, each -> restore(each, counts));
                files.clear();
            }
            files.add(file);
        });
        Threads.forEach(files, AT_ONCE, each -> restore(each, counts));
        return new Report(
                counts.objects.sum(),
                counts.bytes.sum(),
                counts.skipped.sum(),
                counts.failed.get(),
                List.copyOf(counts.failures));
    }

    /** A new bucket gets versioning and Object Lock if its files need them. One that exists is not changed. */
    private void createBuckets(Selection which) throws IOException {
        Map<String, BucketSettings> needed = new TreeMap<>();
        which.forEach(
                tier,
                file -> needed.put(
                        file.name().bucket(),
                        Transfers.roomFor(
                                file.info(), needed.getOrDefault(file.name().bucket(), BucketSettings.defaults()))));
        for (Map.Entry<String, BucketSettings> bucket : needed.entrySet()) {
            try {
                target.createBucket(bucket.getKey(), Users.FIRST, bucket.getValue());
            } catch (ObjectStoreException e) {
                if (e.reason() != ObjectStoreException.Reason.BUCKET_ALREADY_EXISTS) {
                    throw e;
                }
            }
        }
    }

    private void restore(TierFile file, Counts counts) throws IOException {
        ObjectEntry version = file.version();
        try {
            if (target.transfers().adopt(file.name().bucket(), version, blob -> reader.read(file, blob))) {
                counts.objects.increment();
                counts.bytes.add(version.info().sizeBytes());
                tier.advance("restoring", counts.bytes.sum(), 0, "bytes");
            } else {
                counts.skipped.increment();
            }
        } catch (CorruptDataException | NoSuchBlobException | ObjectStoreException e) {
            if (counts.failed.getAndIncrement() < MAX_NAMED_FAILURES) {
                counts.failures.add(String.valueOf(e.getMessage()));
            }
        }
    }
}
