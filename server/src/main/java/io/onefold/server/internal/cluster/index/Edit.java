package io.onefold.server.internal.cluster.index;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.storage.BlockIndex;
import io.onefold.server.internal.cluster.rpc.Wire;
import java.io.IOException;

/** A change of one key. Making it twice is the same as once. */
@SuppressWarnings("ArrayRecordComponent") // Edits are never compared.
record Edit(Kind kind, byte[] key, Bytes argument) {
    /** The order is part of the protocol. */
    enum Kind {
        /** A copy of a block, as an entry. */
        ADD,
        /** The copies in a pack, by its id. */
        REMOVE,
        /** A pack's id, and the number and size of its deltas against the block. */
        COUNT,
        /** The address of the latest block with a feature. */
        POINT,
        /** Takes a feature out, if it still has that address. */
        UNPOINT,
        /** Another node's value, to be joined with this one's. */
        MERGE
    }

    @SuppressWarnings("EnumOrdinal")
    void writeTo(ByteSink sink) {
        Wire.sized(Wire.sized(sink.u8(kind.ordinal()), Bytes.of(key)), argument);
    }

    static Edit readFrom(ByteSource source) throws CorruptDataException {
        return new Edit(
                Kind.values()[source.varint(Kind.values().length - 1)],
                Wire.sized(source).toArray(),
                Wire.sized(source));
    }

    /** The value afterwards. An empty one stands for none. */
    Bytes applyTo(Bytes value) throws IOException {
        ByteSource given = new ByteSource(argument);
        return switch (kind) {
            case POINT -> argument;
            case UNPOINT -> value.buffer().equals(argument.buffer()) ? Bytes.EMPTY : value;
            case ADD -> encode(decode(value).with(Copies.readEntry(given)));
            case REMOVE -> encode(decode(value).without(given.id()));
            case COUNT ->
                encode(decode(value).usedBy(given.id(), new BlockIndex.BaseUse(given.varint(), given.varint())));
            case MERGE -> IndexKeys.isAddress(key) ? encode(decode(value).union(decode(argument))) : argument;
        };
    }

    static Copies decode(Bytes value) throws IOException {
        return value.length() == 0 ? Copies.NONE : Copies.readFrom(new ByteSource(value));
    }

    private static Bytes encode(Copies copies) {
        ByteSink sink = new ByteSink();
        if (!copies.equals(Copies.NONE)) {
            copies.writeTo(sink);
        }
        return sink.view();
    }
}
