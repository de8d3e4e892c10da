package io.onefold.core.internal.work;

/** How a store divides the memory that it was given. The shares of the heap add up to all of it. The sizes of files
 * are the same for any budget that a user may give; below that they shrink, so that a test fills them quickly. */
public record MemoryPlan(long totalBytes) {
    public static final long LEAST_BYTES = 8L << 20;
    private static final long DEFAULT_MOST_BYTES = 256L << 20;

    public static MemoryPlan forThisHeap() {
        return new MemoryPlan(Math.clamp(Runtime.getRuntime().maxMemory() / 4, LEAST_BYTES, DEFAULT_MOST_BYTES));
    }

    public long writeBufferBytes() {
        return totalBytes * 3 / 16;
    }

    public long frameBufferBytes() {
        return totalBytes * 3 / 32;
    }

    public long knownPrefixBytes() {
        return totalBytes / 32;
    }

    public long readAheadBytes() {
        return totalBytes * 4 / 16;
    }

    public long frameCacheBytes() {
        return totalBytes * 2 / 16;
    }

    /** For the marks and the pending references of a collection or a check, before they spill to disk. */
    public long walkBytes() {
        return totalBytes / 16;
    }

    /** A collection looks up one reference in so many, and guesses where the others are. */
    public int guessStride() {
        return Math.clamp(totalBytes / (256 << 10), 2, 32);
    }

    public long packBytes() {
        return Math.min(totalBytes * 2, 16 << 20);
    }

    /** The most that a session may commit through the open segment. */
    public long stagedBytes() {
        return Math.min(totalBytes / 8, 1 << 20);
    }

    public int cellBytes() {
        return (int) Math.min(totalBytes / 128, 64 << 10);
    }

    public long tableCacheBytes() {
        return totalBytes / 16;
    }

    /** Up to three segments are in memory: one open, and two waiting to be sealed. */
    public long segmentBytes() {
        return Math.min(totalBytes / 16, 16 << 20);
    }

    /** Outside the heap. */
    public long indexCacheBytes() {
        return totalBytes / 2;
    }
}
