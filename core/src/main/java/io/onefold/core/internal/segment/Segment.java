package io.onefold.core.internal.segment;

import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.RootRecord;
import io.onefold.core.internal.model.StoredBlock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** The synced contents of a segment's file. One thread adds to it while others read. */
final class Segment {
    private static final int ENTRY_MEMORY_BYTES = 400;

    private final Id id;
    private final BooleanSupplier mirrored;
    private final List<StoredBlock> blocks = Collections.synchronizedList(new ArrayList<>());
    private final List<RootRecord> roots = new ArrayList<>();
    private volatile long fileBytes;
    private boolean damaged;

    /** {@code mirrored} tells whether all its copies are still known to be there. */
    Segment(Id id, BooleanSupplier mirrored) {
        this.id = id;
        this.mirrored = mirrored;
    }

    void add(SegmentRecord record, long newFileBytes) {
        blocks.addAll(record.blocks());
        roots.addAll(record.roots());
        fileBytes = newFileBytes;
    }

    Id id() {
        return id;
    }

    boolean isMirrored() {
        return mirrored.getAsBoolean();
    }

    long fileBytes() {
        return fileBytes;
    }

    long memoryBytes() {
        return fileBytes + (long) ENTRY_MEMORY_BYTES * (blocks.size() + roots.size());
    }

    void markDamaged() {
        damaged = true;
    }

    boolean damaged() {
        return damaged;
    }

    int blockCount() {
        return blocks.size();
    }

    StoredBlock block(int ordinal) {
        return blocks.get(ordinal);
    }

    /** The root records, oldest first, without those that later ones have wholly replaced. */
    List<RootRecord> liveRoots() {
        Set<String> changedLater = new HashSet<>();
        List<RootRecord> live = new ArrayList<>();
        for (RootRecord record : roots.reversed()) {
            if (changedLater.addAll(record.targets().keySet())) {
                live.add(record);
            }
        }
        return live.reversed();
    }
}
