package io.onefold.core.internal.storage;

import io.onefold.core.Address;
import io.onefold.core.internal.model.Place;
import org.jspecify.annotations.Nullable;

/** A copy of a block that the store has, durable or not yet. */
public interface BlockCopy {
    Place place();

    boolean hasReferences();

    int length();

    int crc();

    /** What it is a delta against, or null if it is whole. */
    @Nullable
    Address base();

    /** Whether its pack is known to be damaged or lost. A read may still try it; a write may not rely on it. */
    boolean damaged();
}
