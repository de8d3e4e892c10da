package io.onefold.core.internal.blob;

import static java.util.Objects.requireNonNull;

import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.storage.Frame;
import io.onefold.core.internal.work.Task;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * One reader's cache of frames. The reader knows which frames it will need and when, so this keeps only those, and when
 * it is full drops the one needed last (a limited forward knowledge cache).
 */
final class FrameForecast {
    private final long capacityBytes;
    private final Map<Frame, Deque<Long>> futureUses = new HashMap<>();
    private final Map<Frame, Task<Bytes>> resident = new HashMap<>();
    private long residentBytes;
    private long clock;

    FrameForecast(long capacityBytes) {
        this.capacityBytes = capacityBytes;
    }

    /** Announces a use. The uses must then be taken in the same order. */
    void expect(Frame frame) {
        futureUses.computeIfAbsent(frame, unused -> new ArrayDeque<>(2)).add(clock++);
    }

    /** The frame's bytes, read by the first who needs them. */
    Task<Bytes> take(Frame frame) {
        Task<Bytes> load = resident.get(frame);
        if (load == null) {
            load = new Task<>(() -> frame.read(0, frame.length()));
            resident.put(frame, load);
            residentBytes += frame.length();
        }
        Deque<Long> uses = usesOf(frame);
        uses.remove();
        if (uses.isEmpty()) {
            futureUses.remove(frame);
            drop(frame);
        }
        while (residentBytes > capacityBytes) {
            drop(Collections.max(
                    resident.keySet(), Comparator.comparing(held -> usesOf(held).getFirst())));
        }
        return load;
    }

    private Deque<Long> usesOf(Frame frame) {
        return requireNonNull(futureUses.get(frame));
    }

    private void drop(Frame frame) {
        resident.remove(frame);
        residentBytes -= frame.length();
    }
}
