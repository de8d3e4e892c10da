package io.onefold.core.internal.work;

/** How a store divides the memory that it was given. The shares of the heap add up to all of it. */
public record MemoryPlan(long totalBytes) {

    public long writeBufferBytes() {
        return totalBytes * 3 / 16;
    }

    public long frameBufferBytes() {
        return totalBytes * 2 / 16;
    }

    public long readAheadBytes() {
        return totalBytes * 4 / 16;
    }

    public long frameCacheBytes() {
        return totalBytes * 3 / 16;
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
