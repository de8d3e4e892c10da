package io.onefold.s3.internal.calls;

import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Bounds the memory of the requests in flight. One that finds no room waits briefly, and is then told to slow down.
 * Small bodies have room of their own, so they never queue behind long transfers.
 */
public final class Admission {
    /** What an open blob stream may hold. */
    public static final int STREAM_BYTES = 2 << 20;

    /** The largest body that counts as small. */
    static final int SMALL_BODY_BYTES = 64 << 10;

    private static final int SMALL_REQUESTS_PER_STREAM = 4;

    /** Room that a request holds. */
    record Ticket(Semaphore room, int permits) {
        void release() {
            room.release(permits);
        }
    }

    private final int maxStreams;
    private final Semaphore streams;
    private final Semaphore smallRequests;
    private final Duration wait;

    public Admission(int maxStreams, Duration wait) {
        this.maxStreams = maxStreams;
        this.streams = new Semaphore(maxStreams, true);
        this.smallRequests = new Semaphore(maxStreams * SMALL_REQUESTS_PER_STREAM, true);
        this.wait = wait;
    }

    /** Room to move {@code sizeBytes} in or out of the store, where -1 is any number. */
    Ticket forTransfer(long sizeBytes) throws IOException {
        return acquire(sizeBytes >= 0 && sizeBytes <= SMALL_BODY_BYTES ? smallRequests : streams, 1);
    }

    /** Room to hold this much in the heap. */
    Ticket forMemory(long heapBytes) throws IOException {
        if (heapBytes <= STREAM_BYTES / SMALL_REQUESTS_PER_STREAM) {
            return acquire(smallRequests, 1);
        }
        return acquire(streams, Math.clamp(Math.ceilDiv(heapBytes, STREAM_BYTES), 1, maxStreams));
    }

    private Ticket acquire(Semaphore room, int permits) throws IOException {
        try {
            if (!room.tryAcquire(permits, wait.toNanos(), TimeUnit.NANOSECONDS)) {
                throw slowDown("requests in flight");
            }
            return new Ticket(room, permits);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    static S3Error slowDown(String what) {
        return ErrorCode.SLOW_DOWN
                .error("The server has as many " + what + " as its memory allows. Please reduce your request rate.")
                .header("Retry-After", "1");
    }
}
