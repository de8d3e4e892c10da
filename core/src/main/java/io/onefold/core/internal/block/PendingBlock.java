package io.onefold.core.internal.block;

import io.onefold.core.Address;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.storage.BlockCopy;
import org.jspecify.annotations.Nullable;

/**
 * A block in a pack that is still being written.
 *
 * @param pendingBase its base, if that was not durable either when this delta was made
 */
record PendingBlock(
        OpenPack pack,
        int ordinal,
        BlockInfo info,
        @Nullable PendingBlock pendingBase) implements BlockCopy {

    @Override
    public Place place() {
        return new Place(pack.id(), ordinal);
    }

    @Override
    public boolean hasReferences() {
        return info.referenceCount() > 0;
    }

    @Override
    public int length() {
        return info.length();
    }

    @Override
    public int crc() {
        return info.crc();
    }

    @Override
    public @Nullable Address base() {
        return info.base();
    }

    @Override
    public boolean damaged() {
        return false;
    }
}
