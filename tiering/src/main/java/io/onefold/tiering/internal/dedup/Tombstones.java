package io.onefold.tiering.internal.dedup;

import io.onefold.tiering.internal.format.FileName;
import io.onefold.tiering.internal.format.Job;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.job.Lease;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.IOException;
import java.util.Collection;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The only way by which a file leaves the tier. Its blocks go with a later collection. */
public final class Tombstones {
    private Tombstones() {}

    /** Names that are not there are no error. */
    public static void apply(OpenTier tier, Collection<FileName> names) throws IOException {
        NavigableMap<FileName, Optional<TierFile>> removals = new TreeMap<>();
        names.forEach(name -> removals.put(name, Optional.empty()));
        if (removals.isEmpty()) {
            return;
        }
        try (Lease lease = Jobs.begin(tier, Job.Kind.OWN_BATCH, "")) {
            lease.commit((old, job) -> old.withFiles(tier.vault(), removals, job));
        }
    }
}
