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
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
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
        final LongAdder passedBytes = new LongAdder();
        final LongAdder totalBytes = new LongAdder();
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
        Counts counts = new Counts();
        createBuckets(which, counts);
        pass(0, counts);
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
    private void createBuckets(Selection which, Counts counts) throws IOException {
        Map<String, BucketSettings> needed = new TreeMap<>();
        which.forEach(tier, file -> {
            String bucket = file.name().bucket();
            needed.put(bucket, Transfers.roomFor(file.info(), needed.getOrDefault(bucket, BucketSettings.defaults())));
            counts.totalBytes.add(file.info().sizeBytes());
        });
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
        AtomicLong leftBytes = new AtomicLong(version.info().sizeBytes());
        try {
            if (target.transfers()
                    .adopt(
                            file.name().bucket(),
                            version,
                            blob -> counted(reader.read(file, blob), leftBytes, counts))) {
                counts.objects.increment();
                counts.bytes.add(version.info().sizeBytes());

            } else {
                counts.skipped.increment();
            }
        } catch (CorruptDataException | NoSuchBlobException | ObjectStoreException e) {
            if (counts.failed.getAndIncrement() < MAX_NAMED_FAILURES) {
                counts.failures.add(String.valueOf(e.getMessage()));
            }
        }
        pass(leftBytes.get(), counts);
    }

    /** A version's blobs may have more bytes than its size, which is all that counts. */
    private InputStream counted(InputStream blob, AtomicLong leftBytes, Counts counts) {
        return new FilterInputStream(blob) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                int count = in.read(buffer, offset, length);
                long bytes = Math.clamp(count, 0, leftBytes.get());
                leftBytes.addAndGet(-bytes);
                pass(bytes, counts);
                return count;
            }
        };
    }

    private void pass(long bytes, Counts counts) {
        counts.passedBytes.add(bytes);
        tier.advance("restoring", counts.passedBytes.sum(), counts.totalBytes.sum(), "bytes");
    }
}
