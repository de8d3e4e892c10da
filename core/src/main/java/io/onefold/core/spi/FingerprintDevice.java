package io.onefold.core.spi;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;

/**
 * Computes SHA-256 somewhere other than on this machine's processor. A store measures it, checks samples of its answers and
 * does the work itself if it fails, hangs or errs. Many threads may call it at once.
 */
public interface FingerprintDevice extends AutoCloseable {
    /** The length of the prefix: one block of SHA-256. */
    int PREFIX_BYTES = 64;

    /** Where a device is, which decides the order in which a store prefers it. Later releases may add constants. */
    enum Kind {
        LOCAL_GPU,
        REMOTE_GPU,
        REMOTE_CPU
    }

    /**
     * The answer for one batch.
     *
     * @param digests 32 bytes for each chunk, in order
     * @param serviceTime how long the device worked on it, without the time that it waited for its turn
     */
    @SuppressWarnings("ArrayRecordComponent") // Answers are never compared.
    record Answer(byte[] digests, Duration serviceTime) {
        /** Neither may be null. */
        public Answer {
            requireNonNull(digests);
            requireNonNull(serviceTime);
        }
    }

    /** A short name for logs and metrics, such as {@code gpu0}. */
    String name();

    /** Where it is. */
    Kind kind();

    /** How many batches it works on at once. */
    int concurrentBatches();

    /** The share of it, from 0 to 1, that other users left free when it last reported. This must not block. */
    default double freeShare() {
        return 1;
    }

    /**
     * Starts to compute, for each chunk, the SHA-256 of the prefix followed by the chunk. This must not block. A device that
     * has no room just now fails the result with {@link RejectedExecutionException}, which is not held against it.
     *
     * @param prefix it may hold a secret key, and must not be changed or logged
     * @param chunks of any number and length. Their bytes, positions and limits must not be changed; their bytes stay as they
     *     are until the result is complete, or until the store stops waiting for it, and then cancels it
     */
    CompletableFuture<Answer> fingerprint(byte[] prefix, List<ByteBuffer> chunks);

    /** Releases the device, without waiting for ever for one that hangs. Unfinished batches fail. */
    @Override
    void close();
}
