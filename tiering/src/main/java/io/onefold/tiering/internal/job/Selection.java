package io.onefold.tiering.internal.job;

import io.onefold.core.NoSuchBlobException;
import io.onefold.objects.internal.entry.VersionIds;
import io.onefold.tiering.internal.cloud.Sink;
import io.onefold.tiering.internal.format.FileName;
import io.onefold.tiering.internal.format.TierFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The files that a user means.
 *
 * @param site empty for all files
 * @param bucket empty for all of the site's
 *
 */
public record Selection(String site, String bucket, String key, boolean isPrefix) {
    public static final Selection ALL = new Selection("", "", "", true);

    /** A folder if the key is empty or ends in a slash, and otherwise that key alone. */
    public static Selection of(String site, String bucket, String key) {
        return new Selection(site, bucket, key, key.isEmpty() || key.endsWith("/"));
    }

    public boolean covers(FileName name) {
        return (site.isEmpty() || site.equals(name.site()))
                && (bucket.isEmpty() || bucket.equals(name.bucket()))
                && (isPrefix ? name.key().startsWith(key) : name.key().equals(key));
    }

    /** In order, so each key's versions come together, the oldest first. */
    public void forEach(OpenTier tier, Sink<TierFile> files) throws IOException {
        scan(tier, key, file -> {
            files.accept(file);
            return true;
        });
    }

    public boolean isEmptyIn(OpenTier tier) throws IOException {
        AtomicBoolean isEmpty = new AtomicBoolean(true);
        scan(tier, key, file -> !isEmpty.getAndSet(false));
        return isEmpty.get();
    }

    private void scan(OpenTier tier, String fromKey, FileFinder.Visitor visitor) throws IOException {
        tier.files()
                .scan(
                        site.isEmpty() ? FileName.before("", "", "") : FileName.before(site, bucket, fromKey),
                        file -> covers(file.name()) ? visitor.visit(file) : site.isEmpty());
    }

    /** The newest version of each key from {@code fromKey} on, unless that is a delete marker. */
    public void scanLatest(OpenTier tier, String fromKey, FileFinder.Visitor visitor) throws IOException {
        Deque<TierFile> last = new ArrayDeque<>();
        FileFinder.Visitor unlessDeleted = file -> file.info().isDeleteMarker() || visitor.visit(file);
        scan(tier, fromKey, file -> {
            TierFile before = last.poll();
            boolean goesOn = before == null || before.name().hasKeyOf(file.name()) || unlessDeleted.visit(before);
            return goesOn && last.add(file);
        });
        for (TierFile file : last) {
            unlessDeleted.visit(file);
        }
    }

    /** The newest file of the one key that this selects, or of its version with that id unless that is empty. */
    public TierFile require(OpenTier tier, String versionId) throws IOException {
        AtomicReference<@Nullable TierFile> newest = new AtomicReference<>();
        forEach(tier, file -> {
            if (versionId.isEmpty() || VersionIds.idOf(file.name().sequence()).equals(versionId)) {
                newest.set(file);
            }
        });
        TierFile file = newest.get();
        if (file == null || file.info().isDeleteMarker()) {
            throw new NoSuchBlobException("site " + site + (file == null ? " has no " : " had deleted ") + bucket + "/"
                    + key + (versionId.isEmpty() ? "" : " with version " + versionId) + " in the tier");
        }
        return file;
    }
}
