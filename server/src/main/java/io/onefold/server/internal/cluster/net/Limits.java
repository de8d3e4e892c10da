package io.onefold.server.internal.cluster.net;

import java.time.Duration;

/**
 * The transport's times and sizes. Silence is counted in ticks, so that a process that was itself frozen blames nobody.
 *
 * @param silentTicks after which a caller gives its connection up; the other end waits three times as long
 * @param idleTicks after which a connection without calls is closed
 * @param strangers connections that may be waiting to prove themselves
 * @param unsentBytes requests that may wait for one connection
 * @param handlers requests of one lane that are answered at once; one connection may have half of them
 * @param handledBytes their size
 */
record Limits(
        int version,
        Duration tick,
        int silentTicks,
        int idleTicks,
        Duration handshake,
        int strangers,
        int unsentBytes,
        int handlers,
        int handledBytes) {
    static final Limits STANDARD =
            new Limits(1, Duration.ofMillis(500), 12, 600, Duration.ofSeconds(10), 256, 16 << 20, 256, 64 << 20);
}
