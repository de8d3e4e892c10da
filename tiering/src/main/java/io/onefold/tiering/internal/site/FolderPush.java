package io.onefold.tiering.internal.site;

import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.ObjectStoreException;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.IOException;

/** What {@code tier push} does: every version and delete marker under a prefix gets a copy in the tier. */
public record FolderPush(String bucket, String prefix, Versions.Expectation expectation, Push.Manner manner) {
    /** Refuses a push of nothing, before a tier is made for it. */
    public void check(ObjectStore objects) throws IOException {
        if (objects.listVersions(bucket, ListQuery.all().withPrefix(prefix), "")
                        .entries()
                        .isEmpty()
                && !prefix.isEmpty()) {
            throw new ObjectStoreException(
                    ObjectStoreException.Reason.NO_SUCH_KEY,
                    "no key of bucket '" + bucket + "' starts with '" + prefix + "'");
        }
    }

    public Push.Report run(OpenTier tier, Site site) throws IOException {
        Versions versions = Versions.of(site.objects(), bucket);
        try (Push push = new Push(tier, site, bucket + "/" + prefix, manner)) {
            versions.forEach(prefix, page -> {
                for (Versions.Placed version : page) {
                    push.addCopy(
                            bucket,
                            version.info(),
                            versions.needOf(version, expectation, Versions.USUAL_RESTORES_PER_YEAR));
                }
            });
            return push.finish();
        }
    }
}
