package io.onefold.core.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Simulated time: events run one at a time, in order. Work that takes time moves the clock only for itself. */
final class Events implements Time {
    private record Event(long nanos, long number, Runnable work) {}

    private final PriorityQueue<Event> queue =
            new PriorityQueue<>(Comparator.comparingLong(Event::nanos).thenComparingLong(Event::number));
    private long now;
    private long count;

    /** What the clock lags by until the running event hashes, so that the scheduler measures the simulated time. */
    private long owedNanos;

    @Override
    public long nanos() {
        return now - owedNanos;
    }

    @Override
    public void after(long delayNanos, Runnable work) {
        queue.add(new Event(now + Math.max(0, delayNanos), count++, work));
    }

    /** Runs hashing that ends now and has taken this long. */
    void finishHashing(long nanos, Runnable work) {
        owedNanos = nanos;
        work.run();
    }

    /** Stands in for SHA-256, which would take hours on the simulated terabytes. A chunk is known by its place and length. */
    byte[] digest(byte[] prefix, List<ByteBuffer> chunks) {
        owedNanos = 0;
        ByteBuffer digests = ByteBuffer.allocate(32 * chunks.size());
        for (ByteBuffer chunk : chunks) {
            digests.putLong(chunk.position()).putLong(chunk.remaining()).put(prefix, 0, 16);
        }
        return digests.array();
    }

    void runUntil(BooleanSupplier done) {
        long giveUp = now + Duration.ofHours(1).toNanos();
        while (!done.getAsBoolean()) {
            Event next = queue.remove();
            now = next.nanos;
            assertThat(now < giveUp).as("ends within a simulated hour").isTrue();
            next.work.run();
        }
    }

    void pass(Duration time) {
        AtomicBoolean over = new AtomicBoolean();
        after(time.toNanos(), () -> over.set(true));
        runUntil(over::get);
    }
}
