package io.onefold.core.internal.index;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Id;

/**
 * What the index knows of a pack as a whole.
 *
 * @param serial its place in the order in which packs were indexed
 * @param diskBytes the size of all its fragments
 * @param damaged whether it has given wrong bytes
 */
public record PackRecord(
        Id id, long serial, long diskBytes, int blocks, boolean hasDeltas, boolean hasRoots, boolean damaged) {
    PackRecord withDamage(boolean found) {
        return new PackRecord(id, serial, diskBytes, blocks, hasDeltas, hasRoots, found);
    }

    byte[] encode() {
        return new ByteSink()
                .varint(serial)
                .varint(diskBytes)
                .varint(blocks)
                .u8((hasDeltas ? 1 : 0) | (hasRoots ? 2 : 0) | (damaged ? 4 : 0))
                .toArray();
    }

    static PackRecord decode(Id id, byte[] value) throws CorruptDataException {
        ByteSource source = Values.source(value);
        long serial = source.varint();
        long diskBytes = source.varint();
        int blocks = source.varint(Integer.MAX_VALUE);
        int flags = source.u8();
        return new PackRecord(id, serial, diskBytes, blocks, (flags & 1) != 0, (flags & 2) != 0, (flags & 4) != 0);
    }
}
