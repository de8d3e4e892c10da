package io.onefold.core.internal.schedule;

import java.util.Collections;
import java.util.PriorityQueue;
import java.util.function.LongConsumer;

/** Equal servers with one queue, first come first served: cores, a GPU's streams or a network link. */
final class Servers {
    final double bytesPerNano;
    private final Events events;
    private final long leastNanos;
    private final PriorityQueue<Long> freeAt = new PriorityQueue<>();

    /** Together they do {@code bytesPerNano}, which is GB/s, and no piece of work takes less than {@code leastNanos}. */
    Servers(Events events, int count, double bytesPerNano, long leastNanos) {
        this.events = events;
        this.bytesPerNano = bytesPerNano;
        this.leastNanos = leastNanos;
        freeAt.addAll(Collections.nCopies(count, 0L));
    }

    int count() {
        return freeAt.size();
    }

    /** Calls back when the work is done, with the time that it took without its wait. */
    void run(long bytes, LongConsumer done) {
        long nanos = Math.max(leastNanos, (long) ((double) (bytes * count()) / bytesPerNano));
        long end = Math.max(events.nanos(), freeAt.remove()) + nanos;
        freeAt.add(end);
        events.after(end - events.nanos(), () -> done.accept(nanos));
    }
}
