package io.onefold.core.internal.storage;

import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.model.StoredBlock;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps blocks. When a write here returns, its blocks are durable and the index finds them. */
public interface Packs {

    /** Starts a pack, for blobs' blocks or for metadata. */
    PackWriter create(boolean metadata) throws IOException;

    /** Stores a few blocks without a pack of their own. Concurrent calls share one sync. */
    void append(List<StoredBlock> blocks) throws IOException;

    /** How to read the block at a place. Null if none is there, which may mean that it has moved since the look-up. */
    @Nullable
    Location locate(Place place) throws IOException;
}
