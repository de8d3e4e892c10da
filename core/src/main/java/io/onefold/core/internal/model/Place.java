package io.onefold.core.internal.model;

import io.onefold.core.internal.format.Id;

/** Where a block is: in which pack or open segment, and as which of its blocks in order of arrival. */
public record Place(Id pack, int ordinal) {
    public Place plus(int distance) {
        return new Place(pack, ordinal + distance);
    }
}
