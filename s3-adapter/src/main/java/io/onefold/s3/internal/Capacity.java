package io.onefold.s3.internal;

import io.onefold.s3.internal.calls.Admission;
import java.time.Duration;

/**
 * How much a server takes on, and how long it waits.
 *
 * @param clientTimeout how long a client may be idle, or send or read next to nothing
 * @param admissionWait how long a request waits for room before it gets SlowDown
 */
public record Capacity(int maxConnections, int maxStreams, Duration clientTimeout, Duration admissionWait) {
    /** What a connection may hold in socket buffers, which the JVM bounds by the size of the heap, with room to spare. */
    private static final int CONNECTION_BYTES = 512 << 10;

    /** Streams get a quarter of the heap, and small requests at most as much again. */
    public static Capacity forHeap(long heapBytes) {
        return new Capacity(
                Math.clamp(heapBytes / CONNECTION_BYTES, 64, 8192),
                Math.clamp(heapBytes / 4 / Admission.STREAM_BYTES, 4, 1024),
                Duration.ofSeconds(60),
                Duration.ofSeconds(10));
    }
}
