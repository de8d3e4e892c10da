package io.onefold.objects.internal.table;

import io.onefold.objects.internal.tree.MetadataTree;
import java.time.Duration;

/**
 * The table's sizes and pace. None of them is part of the stored format.
 *
 * @param logBytes the heap that a log takes when it is full; a second log fills while the first is merged
 * @param maxRuns how many full logs may wait as sorted runs, to be merged into the tree together
 * @param mergeInterval how often everything is merged into the tree, however little it is
 */
public record TableSettings(int nodeEntries, long logBytes, long cacheBytes, int maxRuns, Duration mergeInterval) {
    /** A write of a new key needs only the branches, which take about 5 MiB for a million keys. */
    private static final long CACHE_BYTES = Math.clamp(Runtime.getRuntime().maxMemory() / 8, 32 << 20, 256 << 20);

    public static final TableSettings DEFAULTS =
            new TableSettings(MetadataTree.MAX_NODE_ENTRIES, 24 << 20, CACHE_BYTES, 7, Duration.ofMinutes(5));
}
