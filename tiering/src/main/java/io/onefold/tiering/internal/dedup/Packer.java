package io.onefold.tiering.internal.dedup;

import io.onefold.tiering.internal.cost.ClassPolicy;
import io.onefold.tiering.internal.format.ContainerWriter;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Slot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives blocks their slots, in order, filling one container of each class at a time. */
public final class Packer {
    /** About what a block takes in its container's table. */
    private static final int TABLE_BYTES_PER_BLOCK = 48;

    private final int job;
    private final int part;
    private final List<Container> containers = new ArrayList<>();
    private @Nullable Container hot;
    private @Nullable Container cold;

    private static final class Container {
        final long id;
        int blocks;
        long plannedBytes;

        Container(long id) {
            this.id = id;
        }

        boolean isFull() {
            return blocks == ContainerWriter.MAX_BLOCKS || plannedBytes >= ClassPolicy.CONTAINER_BYTES;
        }
    }

    public Packer(int job, int part) {
        this.job = job;
        this.part = part;
    }

    /** A block's part in {@link #plannedBytes}. */
    public static long weightOf(int bytes) {
        return (long) bytes + TABLE_BYTES_PER_BLOCK;
    }

    public Slot place(int bytes, boolean isCold) {
        Container open = isCold ? cold : hot;
        if (open == null || open.isFull()) {
            open = new Container(Ids.container(job, part, containers.size(), isCold));
            containers.add(open);
            cold = isCold ? open : cold;
            hot = isCold ? hot : open;
        }
        open.plannedBytes += weightOf(bytes);
        return new Slot(open.id, open.blocks++);
    }

    /** Of a container that it has given out. */
    public long plannedBytes(long container) {
        return containers.get(Ids.numberInPart(container)).plannedBytes;
    }
}
