package io.onefold.server.internal.cluster.shelf;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.rpc.Wire;

/**
 * A piece of a fragment on its way to a disk. That of a small pack has only one.
 *
 * @param upload names this attempt to store it there
 * @param vital whether it may use the room that is kept for deleting and collecting
 */
public record Put(Id disk, Fragment fragment, Id upload, long offset, boolean last, boolean vital, Bytes bytes) {
    /** What goes before the bytes. */
    public ByteSink head() {
        ByteSink sink = fragment.writeTo(new ByteSink().id(disk)).id(upload).varint(offset);
        return Wire.flag(Wire.flag(sink, last), vital);
    }

    static Put readFrom(ByteSource source) throws CorruptDataException {
        return new Put(
                source.id(),
                Fragment.readFrom(source),
                source.id(),
                source.varint(),
                Wire.flag(source),
                Wire.flag(source),
                Wire.rest(source));
    }
}
