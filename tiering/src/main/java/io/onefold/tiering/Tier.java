package io.onefold.tiering;

import io.onefold.core.CorruptDataException;
import io.onefold.core.NoSuchBlobException;
import io.onefold.core.Onefold;
import io.onefold.core.OnefoldBuilder;
import io.onefold.core.Secret;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStore;
import io.onefold.tiering.internal.cloud.CloudAddress;
import io.onefold.tiering.internal.cloud.CloudKeys;
import io.onefold.tiering.internal.cloud.S3Cloud;
import io.onefold.tiering.internal.cost.RewritePolicy;
import io.onefold.tiering.internal.dedup.Removal;
import io.onefold.tiering.internal.gc.BatchGc;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Opening;
import io.onefold.tiering.internal.job.Selection;
import io.onefold.tiering.internal.job.TariffChoice;
import io.onefold.tiering.internal.read.StoreRestore;
import io.onefold.tiering.internal.read.TierReader;
import io.onefold.tiering.internal.site.FolderPush;
import io.onefold.tiering.internal.site.Push;
import io.onefold.tiering.internal.site.Site;
import io.onefold.tiering.internal.site.Versions;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A cloud tier, as the {@code onefold tier} commands use it. It is safe for many threads.
 *
 * <pre>{@code
 * try (Tier tier = Tier.builder("s3://backups/onefold").open()) {
 *     tier.push(store, objects, "paris", "dumps", "2027/");
 *     try (InputStream in = tier.get("paris", "dumps", "2027/monday.sql")) {
 *         Files.copy(in, Path.of("monday.sql"));
 *     }
 * }
 * }</pre>
 */
public final class Tier implements AutoCloseable {
    private final Opening opening;
    private final boolean isAmazon;
    private final @Nullable Secret secret;
    private final AtomicReference<@Nullable OpenTier> unlocked = new AtomicReference<>();

    Tier(CloudAddress address, @Nullable CloudKeys keys, @Nullable Secret secret) {
        this.opening = Opening.of(new S3Cloud(address, keys));
        this.isAmazon = address.endpoint().isEmpty();
        this.secret = secret;
    }

    /** Starts to configure the tier at {@code s3://BUCKET/PREFIX}. The bucket must exist. */
    public static TierBuilder builder(String url) {
        return new TierBuilder(url);
    }

    /**
     * Gives the tier a copy of each version whose key starts with {@code prefix}, and returns when all can be restored. The
     * first push makes the tier, and one that was interrupted goes on when it is repeated.
     *
     * @param objects those of {@code store}
     * @param site the store's name in the tier
     * @return the bytes of the containers that it uploaded
     * @throws CorruptDataException after the others are done, if some versions are damaged in the store
     */
    public long push(Onefold store, ObjectStore objects, String site, String bucket, String prefix) throws IOException {
        Site source = Site.of(site, store, objects);
        FolderPush push = new FolderPush(bucket, prefix, Versions.Expectation.NONE, Push.Manner.USUAL);
        push.check(objects);
        Push.Report report = push.run(source.join(opening, new TariffChoice(null, null, isAmazon)), source);
        requireNone(report.failed(), report.failures());
        return report.uploadedBytes();
    }

    /** Describes a site's versions and delete markers, by key and the oldest first. */
    public void list(String site, String bucket, String prefix, Consumer<ObjectInfo> versions) throws IOException {
        new Selection(Site.checkName(site), bucket, prefix, true).forEach(tier(), file -> versions.accept(file.info()));
    }

    /**
     * Opens a key's newest version.
     *
     * @throws NoSuchBlobException if the tier has none, or that is a delete marker
     */
    public InputStream get(String site, String bucket, String key) throws IOException {
        return get(site, bucket, key, "");
    }

    /** Opens the version with that {@linkplain ObjectInfo#versionId id}, or the newest if that is empty. */
    public InputStream get(String site, String bucket, String key, String versionId) throws IOException {
        return new TierReader(tier(), null).readPlain(oneKey(site, bucket, key).require(tier(), versionId));
    }

    private static Selection oneKey(String site, String bucket, String key) throws IOException {
        ObjectStore.checkBucketName(bucket);
        return new Selection(Site.checkName(site), bucket, key, false);
    }

    /** Sets a builder so that the store which it makes has this tier's chunking and key, and so can push to it. */
    public OnefoldBuilder prepare(OnefoldBuilder store) throws IOException {
        return tier().likeThis(store, secret);
    }

    /**
     * Puts a site's files into a store, with their versions and metadata, and returns how many it lacked.
     *
     * @param bucket empty for all
     * @throws CorruptDataException after the others are done, if some could not be restored
     */
    public long restore(Onefold store, ObjectStore objects, String site, String bucket, String prefix)
            throws IOException {
        StoreRestore.Report report = StoreRestore.into(tier(), store, objects)
                .run(new Selection(Site.checkName(site), bucket, prefix, true));
        requireNone(report.failed(), report.failures());
        return report.objects();
    }

    /** Removes all versions of a key, except those that are locked or that their store reads from here. Returns how many. */
    public long remove(String site, String bucket, String key) throws IOException {
        return new Removal(oneKey(site, bucket, key), "", false, false, false)
                .run(tier(), kept -> {})
                .files();
    }

    /** Frees the room of removed files where that pays before their containers expire, and returns how many bytes that was. */
    public long collect() throws IOException {
        return new BatchGc(tier(), RewritePolicy.Strategy.EXPIRY, 0, true).run().freedBytes();
    }

    private static void requireNone(long failed, List<String> failures) throws CorruptDataException {
        if (failed > 0) {
            throw new CorruptDataException(failed + " of the files failed, first " + failures.getFirst());
        }
    }

    private OpenTier tier() throws IOException {
        OpenTier tier = unlocked.get();
        if (tier == null) {
            tier = opening.unlock(secret);
            unlocked.set(tier);
        }
        return tier;
    }

    @Override
    public void close() {
        opening.cloud().close();
    }
}
