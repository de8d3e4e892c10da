package io.onefold.tiering.internal.dedup;

import io.onefold.tiering.internal.cost.ClassPolicy;
import io.onefold.tiering.internal.format.ContainerWriter;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Slot;
import java.util.HashMap;
import java.util.Map;

/** Gives blocks their slots, in order, filling one container of each class at a time. */
public final class Packer {
    /** About what a block takes in its container's table. */
    private static final int TABLE_BYTES_PER_BLOCK = 48;

    private final int job;
    private final int part;
    private final Map<Long, Long> plannedBytes = new HashMap<>();
    private final Map<Boolean, Slot> last = new HashMap<>();

    public Packer(int job, int part) {
        this.job = job;
        this.part = part;
    }

    /** A block's part in {@link #plannedBytes}. */
    public static long weightOf(int bytes) {
        return (long) bytes + TABLE_BYTES_PER_BLOCK;
    }

    public Slot place(int bytes, boolean cold) {
        Slot previous = last.get(cold);
        Slot slot = previous == null
                        || previous.ordinal() + 1 == ContainerWriter.MAX_BLOCKS
                        || plannedBytes(previous.container()) >= ClassPolicy.CONTAINER_BYTES
                ? new Slot(Ids.container(job, part, plannedBytes.size(), cold), 0)
                : new Slot(previous.container(), previous.ordinal() + 1);
        last.put(cold, slot);
        plannedBytes.merge(slot.container(), weightOf(bytes), Long::sum);
        return slot;
    }

    public long plannedBytes(long container) {
        return plannedBytes.getOrDefault(container, 0L);
    }
}
