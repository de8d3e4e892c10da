package io.onefold.tiering.internal.cost;

/** What one collection counts for the tier's {@link Experience}. The sums are whole numbers, so their order does not matter. */
public final class Census {
    private final Shelf hot = new Shelf();
    private final Shelf cold = new Shelf();
    private final int lastCollectionDay;
    private int firstDay = Integer.MAX_VALUE;
    private long pushedContainers;
    private long pushedBytes;
    private long referencedBytes;
    private long freedBytes;
    private long runs;
    private long blocks;

    /** One class's sums. */
    private static final class Shelf {
        long liveBytes;
        long lingeringBytes;
    }

    public Census(Experience before) {
        lastCollectionDay = before.day();
    }

    /** A container as it was found. In {@code referenced}, a live byte counts once for each of its files. */
    public void addContainer(boolean isCold, int day, long sizeBytes, long live, long referenced, boolean stays) {
        Shelf shelf = isCold ? cold : hot;
        firstDay = Math.min(firstDay, day);
        if (day > lastCollectionDay) {
            pushedContainers++;
            pushedBytes += sizeBytes;
        }
        referencedBytes += referenced;
        shelf.liveBytes += live;
        if (stays) {
            shelf.lingeringBytes += sizeBytes - live;
        } else {
            freedBytes += sizeBytes - live;
        }
    }

    /** So many of the files' blocks lie in so many runs of neighbours. */
    public void addLayout(long fileBlocks, long fileRuns) {
        blocks += fileBlocks;
        runs += fileRuns;
    }

    int firstDay() {
        return firstDay;
    }

    long liveBytes() {
        return hot.liveBytes + cold.liveBytes;
    }

    long referencedBytes() {
        return referencedBytes;
    }

    long freedBytes() {
        return freedBytes;
    }

    /** Rewriting a cold container seldom pays, even where rewriting a hot one does. */
    long uncompactedBytes(boolean compacts) {
        return compacts ? cold.liveBytes : liveBytes();
    }

    long lingeringBytes(boolean compacts) {
        return cold.lingeringBytes + (compacts ? 0 : hot.lingeringBytes);
    }

    double runsPerBlock() {
        return (double) runs / (double) Math.max(1, blocks);
    }

    /** The mean size of those that were pushed since the last collection. */
    double containerBytes(double ifNone) {
        return pushedContainers == 0 ? ifNone : (double) pushedBytes / (double) pushedContainers;
    }
}
