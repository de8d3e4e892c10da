package io.onefold.tiering.internal.simulate;

/**
 * How the data that is backed up changes.
 *
 * @param setBlocks the size of each set of files
 * @param changePerDay the share of a set that is modified or replaced each day
 * @param longestContext the most blocks that change in a row; lengths are spread evenly over their logarithm
 */
public record Workload(long seed, int days, int setBlocks, int blockBytes, double changePerDay, int longestContext) {
    /** Five years in the paper's stream contexts. Sets that change more are smaller, so that a run takes as long. */
    public static Workload standard(long seed, double changePerDay) {
        int setBlocks = Math.clamp(Math.round(160 / changePerDay), 1024, 32_768);
        return new Workload(seed, 5 * 365, setBlocks, 64 << 10, changePerDay, 1024);
    }
}
