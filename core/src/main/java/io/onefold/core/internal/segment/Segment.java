package io.onefold.core.internal.segment;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.RootRecord;
import io.onefold.core.internal.model.StoredBlock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The synced contents of a segment's file. One thread adds to it while others read. */
final class Segment {
    static final String DIRECTORY = "segments";
    static final String SUFFIX = ".log";
    static final String DAMAGED_SUFFIX = ".damaged";

    private static final int ENTRY_MEMORY_BYTES = 400;

    private final Id id;
    private final List<StoredBlock> blocks = Collections.synchronizedList(new ArrayList<>());
    private final List<RootRecord> roots = new ArrayList<>();
    private volatile long fileBytes;
    private boolean damaged;

    Segment(Id id) {
        this.id = id;
    }

    /**
     * Reads what a crash left. Only the last record can be torn, since each is synced before the next is written; so a
     * bad record with a good one after it is damage, and the good ones are kept.
     */
    static Segment recover(Device device, Id store, Id id) throws IOException {
        Segment segment = new Segment(id);
        String name = segment.fileName();
        // A killed process may have left bytes that are only in the page cache, and new writes are about to rely on
        // them.
        device.sync(name);
        Bytes file = device.read(name, 0, Math.toIntExact(device.size(name)));
        boolean afterGap = false;
        try {
            FileHeader.decode(file, device.describe(name)).requireIdentity(store, id, device.describe(name));
        } catch (CorruptDataException e) {
            afterGap = true;
        }
        for (int position = FileHeader.BYTES; position < file.length(); ) {
            SegmentRecord.Found found = SegmentRecord.decode(id, file, position);
            if (found == null) {
                afterGap = true;
                position++;
            } else {
                segment.damaged |= afterGap;
                segment.add(found.record(), found.end());
                position = found.end();
            }
        }
        return segment;
    }

    void add(SegmentRecord record, long newFileBytes) {
        blocks.addAll(record.blocks());
        roots.addAll(record.roots());
        fileBytes = newFileBytes;
    }

    Id id() {
        return id;
    }

    String fileName() {
        return DIRECTORY + "/" + id + SUFFIX;
    }

    long fileBytes() {
        return fileBytes;
    }

    long memoryBytes() {
        return fileBytes + (long) ENTRY_MEMORY_BYTES * (blocks.size() + roots.size());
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
