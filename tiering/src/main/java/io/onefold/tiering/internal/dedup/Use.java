package io.onefold.tiering.internal.dedup;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.tiering.internal.format.Ids;

/** A page's block, or that block's base: what a step answers with a slot. */
public record Use(long position, boolean isBase) {
    public void writeTo(ByteSink sink) {
        sink.varint(position).u8(isBase ? 1 : 0);
    }

    public static Use readFrom(ByteSource source) throws CorruptDataException {
        return new Use(source.varint(), source.u8() == 1);
    }

    public long page() {
        return Ids.pageAt(position);
    }

    public Use base() {
        return new Use(position, true);
    }
}
