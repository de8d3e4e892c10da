package io.onefold.core.internal.work;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Lends a bounded number of equal arrays, made when first needed. */
public final class BufferPool {
    private final int bufferBytes;
    private final Semaphore available;
    private final Deque<byte[]> idle = new ConcurrentLinkedDeque<>();

    public BufferPool(int bufferBytes, long totalBytes) {
        this.bufferBytes = bufferBytes;
        this.available = new Semaphore(Math.toIntExact(totalBytes / bufferBytes));
    }

    /** An array with any contents, or null if all are lent. */
    public byte @Nullable [] tryTake() {
        if (!available.tryAcquire()) {
            return null;
        }
        // The one used last is the likeliest to be in the processor's cache.
        byte[] buffer = idle.pollFirst();
        return buffer != null ? buffer : new byte[bufferBytes];
    }

    public void giveBack(byte[] buffer) {
        idle.addFirst(buffer);
        available.release();
    }
}
