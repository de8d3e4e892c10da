package io.onefold.core.internal.storage;

import io.onefold.core.Address;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.model.Place;
import org.jspecify.annotations.Nullable;

/** What the index knows of a durable block. */
public record IndexEntry(
        Place place,
        BlockKind kind,
        boolean hasReferences,
        int length,
        int crc,
        @Nullable Address base,
        int storedLength,
        boolean damaged)
        implements BlockCopy {
    public static IndexEntry of(Place place, BlockInfo info) {
        return new IndexEntry(
                place,
                info.kind(),
                info.referenceCount() > 0,
                info.length(),
                info.crc(),
                info.base(),
                info.storedLength(),
                false);
    }

    /** A newer copy takes an older one's place, except that a block once whole stays so: it may be a base. */
    public boolean replaces(IndexEntry older) {
        return base == null || older.base != null;
    }
}
