package io.onefold.gpu.internal.device;

import io.onefold.core.spi.FingerprintDevice.Answer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One request, which streams may work on in parts. */
final class Batch {
    final byte[] prefix;
    final List<ByteBuffer> chunks;
    final byte[] digests;
    final CompletableFuture<Answer> result = new CompletableFuture<>();

    private int hashedChunks;
    private long firstStartNanos;

    Batch(byte[] prefix, List<ByteBuffer> chunks) {
        this.prefix = prefix.clone();
        // A store that has stopped waiting may move its buffers' limits, which must not look like a fault of the
        // device.
        this.chunks = chunks.stream().map(ByteBuffer::slice).toList();
        this.digests = new byte[Math.multiplyExact(chunks.size(), Layout.DIGEST_BYTES)];
    }

    /** Notes that a part's digests are in place, and answers if it was the last. */
    void finish(int chunkCount, long startNanos) {
        Duration serviceTime;
        synchronized (this) {
            if (hashedChunks == 0 || startNanos - firstStartNanos < 0) {
                firstStartNanos = startNanos;
            }
            hashedChunks += chunkCount;
            if (hashedChunks < chunks.size()) {
                return;
            }
            serviceTime = Duration.ofNanos(System.nanoTime() - firstStartNanos);
        }
        result.complete(new Answer(digests, serviceTime));
    }
}
