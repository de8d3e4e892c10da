package io.onefold.core.internal.storage;

import io.onefold.core.StoreFullException;
import io.onefold.core.internal.format.Id;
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

    /** Whether a write may rely on this pack or segment: it would survive one more failure, if the store is meant to. */
    boolean protects(Id pack) throws IOException;

    /**
     * Whether the sweeper hears of pins only now and then. It then withdraws a pack's {@linkplain #protects protection} before
     * it last listens, and a write must ask again after each pin.
     */
    default boolean collectsElsewhere() {
        return false;
    }

    /** How many devices have failed so far. */
    int failures();

    /** Throws if what was protected when there had been so many {@link #failures} may no longer be. */
    void requireProtectedSince(int failures) throws IOException;

    /** Throws {@link StoreFullException} if the room that is left is needed to delete and collect. {@link #append} does not ask. */
    void requireRoomForData() throws IOException;
}
