package io.onefold.core.internal.digest;

import io.onefold.core.internal.scan.Vectors;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.LoggerFactory;

/**
 * Finds out whether lanes beat the JDK. That depends on the processor, and vector code is a hundred times too slow until it has been
 * compiled. A trial costs about a second, so it starts only when hashing has taken that long, and again each time that has doubled.
 */
final class LaneTrial {
    private static final long FIRST_AFTER_NANOS = 1_000_000_000;
    private static final int ROUNDS = 1000;
    private static final int MESSAGE_BYTES = 4000;

    /** Narrower vectors lose to one message at a time on every processor. */
    private static final int LEAST_VECTOR_BITS = 256;

    /** Lanes must be this much faster, since they gain less from a core's second thread, and may slow its clock. */
    private static final double MARGIN = 1.2;

    private final AtomicLong spentNanos = new AtomicLong();
    private final AtomicLong nextAfterNanos = new AtomicLong(FIRST_AFTER_NANOS);

    /** How many lanes must be busy, on average. It is infinite while not even all would do. */
    private volatile double lanesToWin = Double.POSITIVE_INFINITY;

    boolean lanesWin(List<ByteBuffer> messages) {
        if (messages.size() < lanesToWin) {
            return false;
        }
        long totalBytes = 0;
        int longestBytes = 0;
        for (ByteBuffer message : messages) {
            if (!message.hasArray()) {
                return false;
            }
            totalBytes += message.remaining();
            longestBytes = Math.max(longestBytes, message.remaining());
        }
        return totalBytes > lanesToWin * longestBytes;
    }

    void spentWithoutLanes(long nanos) {
        long due = nextAfterNanos.get();
        if (spentNanos.addAndGet(nanos) >= due && nextAfterNanos.compareAndSet(due, Long.MAX_VALUE)) {
            Thread.ofPlatform().name("onefold-lane-trial").daemon().start(this::run);
        }
    }

    private void run() {
        if (Vectors.bits() < LEAST_VECTOR_BITS) {
            return;
        }
        byte[] prefix = new byte[Sha256.BLOCK_BYTES];
        List<ByteBuffer> messages = messages();
        long plainNanos = Long.MAX_VALUE;
        long laneNanos = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            byte[] expected = Sha256.oneByOne(prefix, messages);
            long middle = System.nanoTime();
            byte[] digests = Sha256Lanes.ofEach(prefix, messages);
            laneNanos = Math.min(laneNanos, System.nanoTime() - middle);
            plainNanos = Math.min(plainNanos, middle - start);
            if (!Arrays.equals(digests, expected)) {
                lanesToWin = Double.POSITIVE_INFINITY;
                LoggerFactory.getLogger(LaneTrial.class)
                        .warn("This JVM's vectors compute a wrong SHA-256, and are not used for that");
                return;
            }
            double share = MARGIN * laneNanos / plainNanos;
            lanesToWin = share < 1 ? share * VectorSha256.LANES : Double.POSITIVE_INFINITY;
            // The compiler needs the core more.
            LockSupport.parkNanos(2_000_000);
        }
        if (Double.isInfinite(lanesToWin)) {
            nextAfterNanos.set(2 * spentNanos.get());
        }
    }

    private static List<ByteBuffer> messages() {
        SplittableRandom random = new SplittableRandom(1);
        List<ByteBuffer> messages = new ArrayList<>();
        for (int lane = 0; lane < VectorSha256.LANES; lane++) {
            byte[] message = new byte[MESSAGE_BYTES + lane];
            random.nextBytes(message);
            messages.add(ByteBuffer.wrap(message));
        }
        return messages;
    }
}
