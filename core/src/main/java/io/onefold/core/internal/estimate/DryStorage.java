package io.onefold.core.internal.estimate;

import io.onefold.core.StoreStats;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.pack.PackStyle;
import io.onefold.core.internal.pack.PackTools;
import io.onefold.core.internal.storage.Location;
import io.onefold.core.internal.storage.PackWriter;
import io.onefold.core.internal.storage.Packs;
import io.onefold.core.internal.storage.Roots;
import io.onefold.core.internal.storage.Storage;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes blocks as a store would, and keeps only their sizes and descriptions. It has no roots. */
final class DryStorage implements Storage, Packs {
    private final PackTools tools;
    private final Originals originals;
    private final DryIndex index;

    /** Stands for the open segment, and the pack into which it is sealed. */
    private @Nullable DryPack smallWrites;

    DryStorage(PackTools tools, Originals originals, long indexBytes) {
        this.tools = tools;
        this.originals = originals;
        index = new DryIndex(indexBytes);
    }

    @Override
    public DryIndex index() {
        return index;
    }

    @Override
    public Packs packs() {
        return this;
    }

    @Override
    public Roots roots() {
        throw new UnsupportedOperationException("an estimate names nothing");
    }

    @Override
    public PackWriter create(boolean metadata) {
        return new DryPack(tools, PackStyle.BULK, originals, index);
    }

    @Override
    public void append(List<StoredBlock> blocks) throws IOException {
        for (StoredBlock block : blocks) {
            if (smallWrites == null) {
                smallWrites = new DryPack(tools, PackStyle.SMALL_WRITES, originals, index);
            }
            smallWrites.add(block);
            if (smallWrites.isFull()) {
                seal();
            }
        }
    }

    private void seal() throws IOException {
        if (smallWrites != null) {
            smallWrites.finish();
            smallWrites = null;
        }
    }

    @Override
    public @Nullable Location locate(Place place) {
        DryPack pack = index.pack(place.pack());
        return pack == null || place.ordinal() < 0 || place.ordinal() >= pack.blockCount()
                ? null
                : pack.locate(place.ordinal());
    }

    @Override
    public boolean protects(Id pack) {
        return true;
    }

    @Override
    public int failures() {
        return 0;
    }

    @Override
    public void requireProtectedSince(int failures) {}

    @Override
    public void requireRoomForData() {}

    @Override
    public StoreStats stats() throws IOException {
        seal();
        return index.stats();
    }

    @Override
    public void close() {}
}
