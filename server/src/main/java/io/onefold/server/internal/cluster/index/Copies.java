package io.onefold.server.internal.cluster.index;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.storage.BlockIndex;
import io.onefold.core.internal.storage.IndexEntry;
import io.onefold.server.internal.cluster.rpc.Wire;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the index holds under an address.
 *
 * @param use the deltas against it, which only steer a choice
 * @param countedPack the start of the id of the last pack that {@code use} counts, so that a repeated message is not
 */
public record Copies(List<IndexEntry> entries, BlockIndex.BaseUse use, long countedPack) {
    public static final Copies NONE = new Copies(List.of(), BlockIndex.BaseUse.NONE, 0);

    private static final int HAS_REFERENCES = 0x80;
    private static final int IS_DELTA = 0x40;

    Copies with(IndexEntry entry) {
        return entries.contains(entry)
                ? this
                : new Copies(Stream.concat(entries.stream(), Stream.of(entry)).toList(), use, countedPack);
    }

    Copies without(Id pack) {
        List<IndexEntry> rest = entries.stream()
                .filter(entry -> !entry.place().pack().equals(pack))
                .toList();
        return rest.isEmpty() ? NONE : new Copies(rest, use, countedPack);
    }

    Copies usedBy(Id pack, BlockIndex.BaseUse more) {
        return countedPack == pack.high() ? this : new Copies(entries, use.plus(more), pack.high());
    }

    Copies union(Copies other) {
        Copies sum = use.deltas() >= other.use.deltas() ? this : new Copies(entries, other.use, other.countedPack);
        for (IndexEntry entry : other.entries) {
            sum = sum.with(entry);
        }
        return sum;
    }

    void writeTo(ByteSink sink) {
        Wire.list(sink, entries, Copies::write).varint(use.deltas());
        if (use.deltas() > 0) {
            sink.varint(use.bytes()).fixed(countedPack, Long.BYTES);
        }
    }

    static Copies readFrom(ByteSource source) throws IOException {
        List<IndexEntry> entries = Wire.list(source, Copies::readEntry);
        long deltas = source.varint();
        return deltas == 0
                ? new Copies(entries, BlockIndex.BaseUse.NONE, 0)
                : new Copies(entries, new BlockIndex.BaseUse(deltas, source.varint()), source.fixed(Long.BYTES));
    }

    static void write(ByteSink sink, IndexEntry entry) {
        Address base = entry.base();
        sink.id(entry.place().pack())
                .u8(entry.kind().code() | (entry.hasReferences() ? HAS_REFERENCES : 0) | (base != null ? IS_DELTA : 0))
                .varint(entry.place().ordinal())
                .varint(entry.length())
                .i32(entry.crc());
        if (base != null) {
            sink.address(base).varint(entry.storedLength());
        }
    }

    static IndexEntry readEntry(ByteSource source) throws CorruptDataException {
        Id pack = source.id();
        int flags = source.u8();
        Place place = new Place(pack, source.varint(Integer.MAX_VALUE));
        int length = source.varint(Block.MAX_BYTES);
        int crc = source.i32();
        Address base = (flags & IS_DELTA) == 0 ? null : source.address();
        return new IndexEntry(
                place,
                BlockKind.of(flags & ~(HAS_REFERENCES | IS_DELTA)),
                (flags & HAS_REFERENCES) != 0,
                length,
                crc,
                base,
                base == null ? length : source.varint(length),
                false);
    }
}
