package io.onefold.core.internal.schedule;

import io.onefold.core.spi.FingerprintDevice;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Chunks that one caller waits for. */
public final class Job {
    /** The caller's thread, which has nothing else to do. The scheduler's work on the local CPU runs there. */
    public interface Home {
        /** Queues work that hashes this many bytes. This must not block. */
        void run(long bytes, Runnable work);
    }

    final byte[] prefix;
    final List<ByteBuffer> chunks;
    final long bytes;
    final Home home;
    final CompletableFuture<FingerprintDevice.Answer> result = new CompletableFuture<>();
    long arrivedNanos;
    boolean isForNeighbour;
    boolean mayGoToADevice;

    public Job(byte[] prefix, List<ByteBuffer> chunks, Home home) {
        this.prefix = prefix;
        this.chunks = chunks;
        this.bytes = sizeOf(chunks);
        this.home = home;
    }

    static long sizeOf(List<ByteBuffer> chunks) {
        long sum = 0;
        for (ByteBuffer chunk : chunks) {
            sum += chunk.remaining();
        }
        return sum;
    }

    /** Whether its thread is likely to wait for a device. Only that thread may ask, after it has submitted the job. */
    public boolean mayGoToADevice() {
        return mayGoToADevice;
    }

    /** What depends on it runs under the scheduler's lock, and must not block. */
    public CompletableFuture<FingerprintDevice.Answer> result() {
        return result;
    }
}
