package io.onefold.core.internal.work;

import java.util.concurrent.atomic.AtomicLong;

/** Bytes that streams share. Each gets at most half of what is left, so that a latecomer still gets some. */
public final class MemoryBudget {
    private final AtomicLong freeBytes;

    public MemoryBudget(long totalBytes) {
        freeBytes = new AtomicLong(totalBytes);
    }

    /** Returns how much was reserved, which may be nothing. */
    public long reserveUpTo(long wantedBytes) {
        long before = freeBytes.getAndUpdate(free -> free - Math.min(wantedBytes, free / 2));
        return Math.min(wantedBytes, before / 2);
    }

    public void release(long bytes) {
        freeBytes.addAndGet(bytes);
    }
}
