package io.onefold.server.internal.cluster.index;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.storage.IndexEntry;
import java.util.Comparator;

/** The sums over a node's part of the index. */
public record Tally(long blocks, long uniqueBytes, long deltaSavedBytes) {
    public static final Tally NONE = new Tally(0, 0, 0);

    static Tally of(Copies copies) {
        return copies.entries().stream()
                .max(Comparator.comparingInt(IndexEntry::storedLength))
                .map(entry -> entry.kind() == BlockKind.METADATA
                        ? new Tally(1, 0, 0)
                        : new Tally(1, entry.length(), entry.length() - entry.storedLength()))
                .orElse(NONE);
    }

    public Tally plus(int sign, Tally other) {
        return new Tally(
                blocks + sign * other.blocks,
                uniqueBytes + sign * other.uniqueBytes,
                deltaSavedBytes + sign * other.deltaSavedBytes);
    }

    public ByteSink writeTo(ByteSink sink) {
        return sink.varint(blocks).varint(uniqueBytes).varint(deltaSavedBytes);
    }

    public static Tally readFrom(ByteSource source) throws CorruptDataException {
        return new Tally(source.varint(), source.varint(), source.varint());
    }
}
