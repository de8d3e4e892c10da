package io.onefold.server.internal.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Selection;
import io.onefold.tiering.internal.read.TierReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A site's files in a cloud tier. */
public final class TierSource implements ObjectSource {
    private static final int PAGE_OBJECTS = 1000;

    private final OpenTier tier;
    private final TierReader reader;
    private final String site;

    /** What it has just listed, so that getting one of those needs no look at the manifest. */
    private final Cache<String, TierFile> listed =
            Caffeine.newBuilder().maximumSize(4 * PAGE_OBJECTS).build();

    public TierSource(OpenTier tier, TierReader reader, String site) {
        this.tier = tier;
        this.reader = reader;
        this.site = site;
    }

    @Override
    public Download get(String bucket, String key, String versionId) throws IOException {
        TierFile known = versionId.isEmpty() ? listed.getIfPresent(bucket + "/" + key) : null;
        TierFile file = known != null ? known : new Selection(site, bucket, key, false).require(tier, versionId);
        return new Download(ObjectSummary.of(file.info()), reader.readPlain(file));
    }

    @Override
    public Listing<ObjectSummary> objects(String bucket, String prefix, String after) throws IOException {
        List<ObjectSummary> page = new ArrayList<>();
        new Selection(site, bucket, prefix, true).scanLatest(tier, after.isEmpty() ? prefix : after + '\0', file -> {
            listed.put(file.name().path(), file);
            page.add(ObjectSummary.of(file.info()));
            return page.size() < PAGE_OBJECTS;
        });
        return new Listing<>(
                page, page.size() < PAGE_OBJECTS ? null : page.getLast().key());
    }
}
