package io.onefold.core.internal.schedule;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;

/** Counts what ran where and why. Counters appear as they are first needed, since devices do. */
public final class Ledger {
    /** Bytes that were hashed, or times that a device was set aside. */
    public enum Measure {
        BYTES,
        FAULTS
    }

    public record Line(Measure measure, String resource, String reason) {}

    private record Key(Measure measure, String resource, Enum<?> reason) {
        Line line() {
            return new Line(measure, resource, reason.name().toLowerCase(Locale.ROOT));
        }
    }

    private final Map<Key, LongAdder> counts = new ConcurrentHashMap<>();
    private BiConsumer<Line, LongAdder> listener = (line, count) -> {};

    public LongAdder onCpu(Reason reason) {
        return bytes(LocalCpu.NAME, reason);
    }

    public LongAdder bytes(String resource, Reason reason) {
        return counter(new Key(Measure.BYTES, resource, reason));
    }

    LongAdder faults(String resource, Resource.Fault fault) {
        return counter(new Key(Measure.FAULTS, resource, fault));
    }

    /** Tells of each counter once, of those that are there already too. It replaces the last listener. */
    public synchronized void listen(BiConsumer<Line, LongAdder> next) {
        listener = next;
        counts.forEach((key, count) -> next.accept(key.line(), count));
    }

    private LongAdder counter(Key key) {
        LongAdder count = counts.get(key);
        return count != null ? count : add(key);
    }

    private synchronized LongAdder add(Key key) {
        LongAdder count = new LongAdder();
        LongAdder earlier = counts.putIfAbsent(key, count);
        if (earlier != null) {
            return earlier;
        }
        listener.accept(key.line(), count);
        return count;
    }
}
