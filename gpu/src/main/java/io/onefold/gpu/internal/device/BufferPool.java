package io.onefold.gpu.internal.device;

import io.onefold.gpu.internal.driver.Driver;
import io.onefold.gpu.internal.driver.Driver.Buffer;
import io.onefold.gpu.internal.driver.DriverException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One device's buffers, made as they are needed: the poster's memory-aware allocation. The pool grows only within half of
 * the memory that others leave at that moment, and never has more buffers than were once in use together.
 */
final class BufferPool {
    /** How long the pool stays small after the driver ran out of memory. */
    static final Duration RESTRAINT = Duration.ofSeconds(30);

    private static final int HALVINGS = 6;

    private final Driver.Context context;
    private final int largestBytes;
    private final LongSupplier nanoClock;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition returned = lock.newCondition();
    /** The smallest is first. */
    private final List<Buffer> idle = new ArrayList<>();

    private long heldBytes;
    private long lentBytes;
    private long ceilingBytes = Long.MAX_VALUE;
    private long shrunkAtNanos;

    /** A buffer has {@code largestBytes}, or that halved up to six times. */
    BufferPool(Driver.Context context, int largestBytes, LongSupplier nanoClock) {
        this.context = context;
        this.largestBytes = largestBytes;
        this.nanoClock = nanoClock;
    }

    /**
     * Lends a buffer of the wanted size if it can, and else a smaller one. It waits if all that are large enough are lent.
     *
     * @throws RejectedExecutionException if not even {@code leastBytes} are to be had
     */
    Buffer take(long wantedBytes, long leastBytes) throws DriverException {
        if (leastBytes > largestBytes) {
            throw new RejectedExecutionException(
                    "a chunk is too large for the GPU's buffers of " + largestBytes + " bytes");
        }
        int size = largestBytes;
        while (size / 2 >= Math.max(wantedBytes, largestBytes >> HALVINGS)) {
            size /= 2;
        }
        lock.lock();
        try {
            Buffer buffer;
            while ((buffer = largestAvailable(size, Math.max(leastBytes, largestBytes >> HALVINGS))) == null) {
                if (lentBytes == 0) {
                    throw new RejectedExecutionException("the GPU has too little free memory");
                }
                returned.awaitUninterruptibly();
            }
            lentBytes += sizeOf(buffer);
            return buffer;
        } finally {
            lock.unlock();
        }
    }

    /** Takes back a buffer on which no work is pending. */
    void give(Buffer buffer) throws DriverException {
        lock.lock();
        try {
            lentBytes -= sizeOf(buffer);
            idle.add(buffer);
            idle.sort(Comparator.comparingInt(BufferPool::sizeOf));
            returned.signalAll();
            freeIdleAbove(ceilingBytes);
        } finally {
            lock.unlock();
        }
    }

    /** Halves the pool, since the driver lacked memory for something else. Lent buffers go as they come back. */
    void shrink() throws DriverException {
        lock.lock();
        try {
            shrinkTo(heldBytes / 2);
        } finally {
            lock.unlock();
        }
    }

    private @Nullable Buffer largestAvailable(int largest, long least) throws DriverException {
        for (int size = largest; size >= least; size /= 2) {
            for (int i = 0; i < idle.size(); i++) {
                if (sizeOf(idle.get(i)) >= size) {
                    return idle.remove(i);
                }
            }
            if (lentBytes + size <= allowanceBytes()) {
                // The idle ones are all too small, and the new one takes their place.
                freeIdleAbove(0);
                try {
                    Buffer buffer = context.allocate(size);
                    heldBytes += size;
                    return buffer;
                } catch (DriverException e) {
                    if (!e.isOutOfMemory()) {
                        throw e;
                    }
                    shrinkTo((heldBytes + size) / 2);
                }
            }
        }
        return null;
    }

    private long allowanceBytes() throws DriverException {
        if (nanoClock.getAsLong() - shrunkAtNanos >= RESTRAINT.toNanos()) {
            ceilingBytes = Long.MAX_VALUE;
        }
        return Math.min(ceilingBytes, (context.freeBytes() + heldBytes) / 2);
    }

    private void shrinkTo(long bytes) throws DriverException {
        ceilingBytes = bytes;
        shrunkAtNanos = nanoClock.getAsLong();
        freeIdleAbove(bytes);
    }

    private void freeIdleAbove(long bytes) throws DriverException {
        while (heldBytes > bytes && !idle.isEmpty()) {
            Buffer buffer = idle.removeLast();
            heldBytes -= sizeOf(buffer);
            buffer.free();
        }
    }

    private static int sizeOf(Buffer buffer) {
        return buffer.host().capacity();
    }
}
