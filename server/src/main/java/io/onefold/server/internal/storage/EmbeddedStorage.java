package io.onefold.server.internal.storage;

import io.onefold.core.Maintenance;
import io.onefold.core.Onefold;
import io.onefold.core.OnefoldBuilder;
import io.onefold.core.StoreStats;
import io.onefold.objects.Deleted;
import io.onefold.objects.Deletion;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectMetadata;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.OpenObject;
import io.onefold.objects.Page;
import io.onefold.objects.Version;
import io.onefold.objects.WriteOptions;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.text.Failures;
import io.onefold.tiering.internal.site.Push;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/** A store that this process holds. */
public final class EmbeddedStorage implements Storage {
    private final Onefold engine;
    private final Holding holding;
    private final Caretaker caretaker;
    private final EmbeddedTier tier;

    public EmbeddedStorage(Holding holding) {
        this.holding = holding;
        this.engine = holding.engine();
        this.caretaker = new Caretaker(holding);
        this.tier = new EmbeddedTier(holding, caretaker.interruptions(), caretaker.jobs());
    }

    /** {@code folders} are those that the builder has. */
    public static EmbeddedStorage open(OnefoldBuilder builder, DataFolders folders) throws IOException {
        return new EmbeddedStorage(new LocalHolding(builder.open(), folders));
    }

    public ObjectStore objectStore() throws IOException {
        tier.link();
        return holding.objects();
    }

    public EmbeddedTier tier() {
        return tier;
    }

    @Override
    public Push.Report push(PushRequest request, Consumer<String> notices) throws IOException {
        return tier.push(request, notices);
    }

    public Caretaker caretaker() {
        return caretaker;
    }

    @Override
    public void ensureBucket(String bucket) throws IOException {
        try {
            holding.objects().createBucket(bucket);
        } catch (ObjectStoreException e) {
            if (e.reason() != Reason.BUCKET_ALREADY_EXISTS) {
                throw e;
            }
        }
    }

    @Override
    public BucketSummary bucket(String bucket) throws IOException {
        return BucketSummary.of(holding.objects().headBucket(bucket));
    }

    @Override
    public Listing<BucketSummary> buckets(String after) throws IOException {
        return Listing.of(holding.objects().listBuckets(ListQuery.all().withStartAfter(after)), BucketSummary::of);
    }

    @Override
    public void deleteBucket(String bucket) throws IOException {
        holding.objects().deleteBucket(bucket);
    }

    @Override
    public SettingsSummary settings(String bucket) throws IOException {
        return SettingsSummary.of(holding.objects().settings(bucket));
    }

    @Override
    public SettingsSummary setQuota(String bucket, OptionalLong quotaBytes) throws IOException {
        return SettingsSummary.of(objectStore()
                .configure(
                        bucket,
                        now -> quotaBytes.isPresent() ? now.withQuota(quotaBytes.getAsLong()) : now.withoutQuota()));
    }

    @Override
    public ObjectSummary put(String bucket, String key, InputStream body, Map<String, String> metadata)
            throws IOException {
        WriteOptions options =
                WriteOptions.defaults().withMetadata(ObjectMetadata.none().withUser(metadata));
        return ObjectSummary.of(holding.objects().put(bucket, key, body, options));
    }

    @Override
    public Download get(String bucket, String key, String versionId) throws IOException {
        OpenObject object = objectStore().get(bucket, key, versionId);
        try {
            if (object.info().needsCustomerKey()) {
                throw new ObjectStoreException(
                        Reason.INVALID_REQUEST,
                        "the object is encrypted with its uploader's own key (SSE-C), which the store does not have;"
                                + " get it with an S3 client and that key");
            }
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
        return Listing.of(
                holding.objects()
                        .list(bucket, ListQuery.all().withPrefix(prefix).withStartAfter(after)),
                ObjectSummary::of);
    }

    @Override
    public int delete(String bucket, List<String> keys) throws IOException {
        return holding.objects().deleteAll(bucket, keys);
    }

    /** The place between two pages is VERSION/KEY. */
    @Override
    public Listing<VersionSummary> versions(String bucket, String prefix, String after) throws IOException {
        int slash = after.indexOf('/');
        ListQuery query = ListQuery.all().withPrefix(prefix).withStartAfter(after.substring(slash + 1));
        Page<Version> page = holding.objects().listVersions(bucket, query, after.substring(0, Math.max(slash, 0)));
        List<VersionSummary> entries =
                page.entries().stream().map(VersionSummary::of).toList();
        return new Listing<>(entries, page.truncated() ? entries.getLast().versionId() + "/" + page.last() : null);
    }

    @Override
    public Spared deleteVersions(String bucket, List<VersionName> versions, boolean bypassGovernance)
            throws IOException {
        List<Deletion> deletions = versions.stream()
                .map(version -> Deletion.of(version.key(), version.versionId()))
                .map(deletion -> bypassGovernance ? deletion.bypassingGovernance() : deletion)
                .toList();
        List<Deleted> results = holding.objects().deleteEach(bucket, deletions);
        List<Spared.Version> spared = new ArrayList<>();
        for (int i = 0; i < results.size(); i++) {
            VersionName version = versions.get(i);
            results.get(i)
                    .refusal()
                    .ifPresent(refusal -> spared.add(
                            new Spared.Version(version.key(), version.versionId(), Failures.describe(refusal))));
        }
        return new Spared(spared);
    }

    @Override
    public Accounts accounts() {
        return new EmbeddedAccounts(holding);
    }

    @Override
    public ClusterAdmin cluster() throws IOException {
        return holding.cluster();
    }

    @Override
    public Usage usage() throws IOException {
        LongAdder bucketCount = new LongAdder();
        LongAdder objectCount = new LongAdder();
        LongAdder noncurrentCount = new LongAdder();
        LongAdder givenBytes = new LongAdder();
        forAllBuckets(page -> page.forEach(bucket -> {
            bucketCount.increment();
            objectCount.add(bucket.objects());
            noncurrentCount.add(bucket.noncurrentVersions());
            givenBytes.add(bucket.givenBytes());
        }));
        StoreStats stats = engine.stats();
        return new Usage(
                bucketCount.sum(),
                objectCount.sum(),
                noncurrentCount.sum(),
                givenBytes.sum(),
                stats.uniqueBytes(),
                stats.storedBytes(),
                stats.blocks(),
                stats.freeBytes(),
                Savings.of(givenBytes.sum(), stats),
                condition());
    }

    @Override
    public void requireHealthy() throws IOException {
        holding.requireInService();
        Storage.super.requireHealthy();
    }

    @Override
    public Condition condition() {
        return caretaker.condition();
    }

    @Override
    public Optional<Maintenance.Progress> progressOf(JobKind job) {
        return Optional.ofNullable(caretaker.jobs().state(job).progress());
    }

    @Override
    public Collected collect(boolean throttled) throws IOException {
        List<String> warnings = new ArrayList<>();
        long moved = tier.moveBeforeCollecting(warnings);
        return caretaker.collect(throttled ? Caretaker.BACKGROUND_SHARE : 1).afterMoving(moved, warnings);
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
        try (tier) {
            holding.close();
        }
    }
}
