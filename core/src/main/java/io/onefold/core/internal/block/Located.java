package io.onefold.core.internal.block;

import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.storage.BlockCopy;
import io.onefold.core.internal.storage.Location;
import org.jspecify.annotations.Nullable;

/**
 * A block that is ready to be read.
 *
 * @param base where its base is, if it is a delta
 */
public record Located(
        BlockCopy copy, Location location, @Nullable Located base) {

    public BlockInfo info() {
        return location.info();
    }

    boolean isSameCopyAs(Located other) {
        return copy.place().equals(other.copy.place())
                && (base == null || other.base == null || base.isSameCopyAs(other.base));
    }

    /** Whether it or its base is in a pack with known damage. */
    public boolean isSuspect() {
        return copy.damaged() || (base != null && base.isSuspect());
    }
}
