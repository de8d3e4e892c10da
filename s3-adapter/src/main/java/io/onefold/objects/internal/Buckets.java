package io.onefold.objects.internal;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.onefold.objects.BucketInfo;
import io.onefold.objects.BucketSettings;
import io.onefold.objects.BucketSetup;
import io.onefold.objects.Change;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.Page;
import io.onefold.objects.internal.entry.Annex;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.Counts;
import io.onefold.objects.internal.entry.IdCounter;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.table.Table;
import java.io.IOException;
import java.time.InstantSource;

/** The calls on buckets. */
final class Buckets {
    private static final long CACHE_BYTES = 32 << 20;

    private record Revision(long bucketId, Annex annex) {}

    private final Table table;
    private final InstantSource clock;

    /** Only snapshots fill it: a transaction's revision may never be committed, and then comes again. */
    private final Cache<Revision, BucketSettings> settings = Caffeine.newBuilder()
            .maximumWeight(CACHE_BYTES)
            .<Revision, BucketSettings>weigher((revision, unused) -> revision.annex.weightBytes())
            .executor(Runnable::run)
            .build();

    Buckets(Table table, InstantSource clock) {
        this.table = table;
        this.clock = clock;
    }

    BucketInfo create(String name, String owner, BucketSettings wanted) throws IOException {
        Rules.checkBucketName(name);
        SettingRules.checkChange(BucketSettings.defaults(), wanted);
        return table.write(transaction -> {
            if (transaction.get(Names.BUCKETS.key(name)) != null) {
                throw new ObjectStoreException(Reason.BUCKET_ALREADY_EXISTS, "bucket '" + name + "' exists already");
            }
            Accounts.require(transaction, owner);
            BucketEntry bucket = BucketEntry.empty(name, IdCounter.next(transaction), clock.instant(), owner);
            Annex.write(transaction, bucket, wanted);
            return new BucketName(name, 0).requireIn(transaction);
        });
    }

    BucketInfo head(BucketName name) throws IOException {
        return table.read(view -> Counts.in(view).exact(name.requireIn(view)));
    }

    BucketSetup setup(BucketName name) throws IOException {
        return table.read(view -> {
            BucketEntry bucket = name.requireIn(view);
            Revision revision = new Revision(bucket.id(), bucket.annex());
            BucketSettings known = settings.getIfPresent(revision);
            if (known == null) {
                known = Annex.read(view, bucket);
                settings.put(revision, known);
            }
            return new BucketSetup(bucket, known);
        });
    }

    BucketSettings configure(BucketName name, Change<BucketSettings, BucketSettings> change) throws IOException {
        return table.write(transaction -> {
            BucketEntry bucket = name.requireIn(transaction);
            BucketSettings old = Annex.read(transaction, bucket);
            BucketSettings wanted = change.apply(old);
            SettingRules.checkChange(old, wanted);
            Annex.write(transaction, bucket, wanted);
            return wanted;
        });
    }

    Page<BucketInfo> list(ListQuery query) throws IOException {
        return table.read(view -> Listing.<BucketInfo>of(
                view,
                Names.BUCKETS,
                query.withDelimiter(""),
                "",
                entry -> Counts.in(view).exact(BucketEntry.decode(entry))));
    }

    void delete(BucketName name) throws IOException {
        table.write(transaction -> {
            BucketEntry bucket = Counts.in(transaction).exact(name.requireIn(transaction));
            if (bucket.objectCount() + bucket.versionCount() > 0) {
                throw new ObjectStoreException(
                        Reason.BUCKET_NOT_EMPTY,
                        "bucket '" + bucket.name() + "' is not empty; delete its "
                                + (bucket.versionCount() > 0 ? "versions and delete markers" : "objects") + " first");
            }
            transaction.delete(Names.BUCKETS.key(bucket.name()));
            transaction.drop(Names.bucketPrefix(bucket.id()));
            return bucket;
        });
    }
}
