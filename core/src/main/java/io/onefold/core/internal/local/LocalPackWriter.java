package io.onefold.core.internal.local;

import io.onefold.core.Address;
import io.onefold.core.internal.fragment.PackDraft;
import io.onefold.core.internal.index.LocalIndex;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.model.RootRecord;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.pack.PackEncoder;
import io.onefold.core.internal.storage.IndexEntry;
import io.onefold.core.internal.storage.Location;
import io.onefold.core.internal.storage.PackWriter;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A pack on its way to the folders and the index. */
public final class LocalPackWriter implements PackWriter {
    private static final int BYTES_BETWEEN_CHECKS = 1 << 20;

    /** Throws if this pack may take no more of the disks. */
    interface RoomCheck {
        RoomCheck NONE = () -> {};

        void require() throws IOException;
    }

    private final PackDraft draft;
    private final PackEncoder encoder;
    private final LocalIndex index;
    private final RoomCheck room;
    private final Map<Address, IndexEntry> origins = new HashMap<>();
    private long checkedAt;

    LocalPackWriter(PackDraft draft, PackEncoder encoder, LocalIndex index, RoomCheck room) {
        this.draft = draft;
        this.encoder = encoder;
        this.index = index;
        this.room = room;
    }

    @Override
    public void add(StoredBlock block) throws IOException {
        encoder.add(block);
        if (draft.size() - checkedAt >= BYTES_BETWEEN_CHECKS) {
            checkedAt = draft.size();
            room.require();
        }
    }

    /** Adds a block just as another pack has it. Knowing where spares the index a look-up. */
    public void copy(StoredBlock block, Place origin) throws IOException {
        origins.put(block.info().address(), IndexEntry.of(origin, block.info()));
        add(block);
    }

    @Override
    public Location locate(int ordinal) {
        return encoder.locate(ordinal);
    }

    @Override
    public boolean isFull() {
        return encoder.isFull();
    }

    @Override
    public void flush() throws IOException {
        encoder.flush();
    }

    @Override
    public void finish() throws IOException {
        finish(List.of());
    }

    /** Returns the size of all the pack's fragments. */
    public long finish(List<RootRecord> roots) throws IOException {
        encoder.finish(roots);
        room.require();
        long diskBytes = draft.publish().shape().diskBytes();
        index.addPack(draft.id(), diskBytes, encoder.blocks(), roots, LocalIndex.Choice.NEWER, origins);
        return diskBytes;
    }

    @Override
    public void discard() {
        encoder.discard();
        draft.discard();
    }
}
