package io.onefold.objects.internal;

import io.onefold.core.Session;
import io.onefold.objects.BucketIdentity;
import io.onefold.objects.BucketInfo;
import io.onefold.objects.BucketSettings;
import io.onefold.objects.BucketSetup;
import io.onefold.objects.Change;
import io.onefold.objects.CompletedPart;
import io.onefold.objects.Damage;
import io.onefold.objects.Deleted;
import io.onefold.objects.Deletion;
import io.onefold.objects.Expired;
import io.onefold.objects.LifecycleRule;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.OpenObject;
import io.onefold.objects.Page;
import io.onefold.objects.PartInfo;
import io.onefold.objects.UploadInfo;
import io.onefold.objects.Users;
import io.onefold.objects.Version;
import io.onefold.objects.WriteOptions;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.table.Table;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands each call to the part that has its rules. */
public final class TableObjectStore implements ObjectStore {
    private final Table table;
    private final InstantSource clock;
    private final Buckets buckets;
    private final WholeObjects objects;
    private final Uploads uploads;

    private final AtomicReference<TierLink> tier;

    /** The bucket of {@link #withSame}, if this came from there. */
    private final @Nullable BucketName same;

    /** Takes over the table, and closes it in the end. */
    public TableObjectStore(Table table, InstantSource time) {
        this.table = table;
        // Times are stored in milliseconds, and a write must report what later reads will.
        clock = InstantSource.tick(time, Duration.ofMillis(1));
        buckets = new Buckets(table, clock);
        objects = new WholeObjects(table, clock);
        uploads = new Uploads(table, clock);
        tier = new AtomicReference<>(TierLink.NONE);
        same = null;
    }

    private TableObjectStore(TableObjectStore whole, BucketName same) {
        table = whole.table;
        clock = whole.clock;
        buckets = whole.buckets;
        objects = whole.objects;
        uploads = whole.uploads;
        tier = whole.tier;
        this.same = same;
    }

    @Override
    public ObjectStore withSame(BucketIdentity bucket) {
        return new TableObjectStore(this, BucketName.exactly((BucketEntry) bucket));
    }

    public Table table() {
        return table;
    }

    public void link(TierLink link) {
        tier.set(link);
    }

    public TierMoves moves() {
        return new TierMoves(table, clock);
    }

    public Transfers transfers() {
        return new Transfers(table, clock);
    }

    @Override
    public boolean hasTier() throws IOException {
        return tier.get().exists();
    }

    @Override
    public ObjectInfo restore(String bucket, String key, String versionId, int days) throws IOException {
        return moves().askBack(named(bucket), key, versionId, days);
    }

    /** Rules that a bucket has already stay, also where the store is opened without its tier. */
    private BucketSettings requireTierFor(BucketSettings settings, List<LifecycleRule> before) throws IOException {
        if (settings.lifecycle().stream().anyMatch(rule -> !rule.transitions().isEmpty() && !before.contains(rule))
                && !hasTier()) {
            throw new ObjectStoreException(
                    ObjectStoreException.Reason.INVALID_STORAGE_CLASS,
                    "the store has no cloud tier, so a rule cannot have a transition: start the server with --cloud");
        }
        return settings;
    }

    private BucketName named(String bucket) {
        return same != null && same.name().equals(bucket) ? same : new BucketName(bucket, 0);
    }

    private UploadName named(String bucket, String key, String uploadId) {
        return new UploadName(named(bucket), key, uploadId);
    }

    @Override
    public BucketInfo createBucket(String bucket, String owner, BucketSettings settings) throws IOException {
        return buckets.create(bucket, owner, requireTierFor(settings, List.of()));
    }

    @Override
    public BucketInfo headBucket(String bucket) throws IOException {
        return buckets.head(named(bucket));
    }

    @Override
    public BucketSettings settings(String bucket) throws IOException {
        return setup(bucket).settings();
    }

    @Override
    public BucketSetup setup(String bucket) throws IOException {
        return buckets.setup(named(bucket));
    }

    @Override
    public BucketSettings configure(String bucket, Change<BucketSettings, BucketSettings> change) throws IOException {
        return buckets.configure(named(bucket), old -> requireTierFor(change.apply(old), old.lifecycle()));
    }

    @Override
    public Page<BucketInfo> listBuckets(ListQuery query) throws IOException {
        return buckets.list(query);
    }

    @Override
    public void deleteBucket(String bucket) throws IOException {
        buckets.delete(named(bucket));
    }

    @Override
    public ObjectInfo put(String bucket, String key, InputStream body, WriteOptions options) throws IOException {
        return objects.put(named(bucket), key, body, options);
    }

    @Override
    public OpenObject get(String bucket, String key, String versionId) throws IOException {
        return objects.get(named(bucket), key, versionId, tier.get());
    }

    @Override
    public ObjectInfo head(String bucket, String key, String versionId) throws IOException {
        return objects.head(named(bucket), key, versionId);
    }

    @Override
    public ObjectInfo configure(String bucket, String key, String versionId, Change<ObjectInfo, ObjectSettings> change)
            throws IOException {
        return objects.configure(named(bucket), key, versionId, false, change);
    }

    @Override
    public ObjectInfo configureBypassingGovernance(
            String bucket, String key, String versionId, Change<ObjectInfo, ObjectSettings> change) throws IOException {
        return objects.configure(named(bucket), key, versionId, true, change);
    }

    @Override
    public Page<ObjectInfo> list(String bucket, ListQuery query) throws IOException {
        return objects.list(named(bucket), query);
    }

    @Override
    public Page<Version> listVersions(String bucket, ListQuery query, String afterVersionId) throws IOException {
        return objects.listVersions(named(bucket), query, afterVersionId);
    }

    @Override
    public ObjectInfo copy(OpenObject source, String bucket, String key, WriteOptions options) throws IOException {
        return objects.copy(source, named(bucket), key, options);
    }

    @Override
    public int deleteAll(String bucket, Collection<String> keys) throws IOException {
        return new Deletions(table, clock).all(named(bucket), List.copyOf(keys));
    }

    @Override
    public List<Deleted> deleteEach(String bucket, List<Deletion> deletions) throws IOException {
        return new Deletions(table, clock).each(named(bucket), List.copyOf(deletions));
    }

    @Override
    public UploadInfo createUpload(String bucket, String key, WriteOptions options) throws IOException {
        return uploads.create(named(bucket), key, options);
    }

    @Override
    public PartInfo putPart(
            String bucket, String key, String uploadId, int number, InputStream body, WriteOptions options)
            throws IOException {
        return uploads.putPart(named(bucket, key, uploadId), number, body, options);
    }

    @Override
    public PartInfo copyPart(
            OpenObject source,
            long offset,
            long length,
            String bucket,
            String key,
            String uploadId,
            int number,
            WriteOptions options)
            throws IOException {
        return uploads.copyPart(source, offset, length, named(bucket, key, uploadId), number, options);
    }

    @Override
    public UploadInfo headUpload(String bucket, String key, String uploadId) throws IOException {
        return uploads.head(named(bucket, key, uploadId));
    }

    @Override
    public Page<PartInfo> listParts(String bucket, String key, String uploadId, int afterNumber, int limit)
            throws IOException {
        return uploads.listParts(named(bucket, key, uploadId), afterNumber, limit);
    }

    @Override
    public Page<UploadInfo> listUploads(String bucket, ListQuery query, String afterUploadId) throws IOException {
        return uploads.list(named(bucket), query, afterUploadId);
    }

    @Override
    public ObjectInfo completeUpload(
            String bucket, String key, String uploadId, List<CompletedPart> parts, WriteOptions options)
            throws IOException {
        return new Completion(named(bucket, key, uploadId), List.copyOf(parts), options).run(table, clock);
    }

    @Override
    public void abortUpload(String bucket, String key, String uploadId) throws IOException {
        uploads.abort(named(bucket, key, uploadId));
    }

    @Override
    public long expire(Consumer<List<Expired>> listener) throws IOException {
        return Expiry.ofAllBuckets(table, clock, buckets, listener);
    }

    @Override
    public Users users() {
        return new Accounts(table, clock);
    }

    @Override
    public boolean isEncrypted() {
        return table.isEncrypted();
    }

    @Override
    public void merge() throws IOException {
        table.mergeAll();
    }

    @Override
    public long check(String bucket, String prefix, Consumer<Damage> found) throws IOException {
        return new Inspection(table, Session::check, prefix, found).run(named(bucket));
    }

    @Override
    public long verify(String bucket, String prefix, Consumer<Damage> found) throws IOException {
        return new Inspection(table, Session::verify, prefix, found).run(named(bucket));
    }

    @Override
    public void close() {
        if (same == null) {
            table.close();
        }
    }
}
