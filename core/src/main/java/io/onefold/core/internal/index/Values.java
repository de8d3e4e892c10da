package io.onefold.core.internal.index;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.storage.BlockIndex;
import io.onefold.core.internal.storage.IndexEntry;
import org.jspecify.annotations.Nullable;

/** How the index encodes its values. */
final class Values {
    private static final int HAS_REFERENCES = 0x80;

    private Values() {}

    static byte[] of(IndexEntry entry) {
        ByteSink sink = new ByteSink()
                .id(entry.place().pack())
                .u8(entry.kind().code() | (entry.hasReferences() ? HAS_REFERENCES : 0));
        sink.varint(entry.place().ordinal()).varint(entry.length()).i32(entry.crc());
        Address base = entry.base();
        if (base != null) {
            sink.address(base).varint(entry.storedLength());
        }
        return sink.toArray();
    }

    static IndexEntry entry(byte[] value, PackTable packs) throws CorruptDataException {
        ByteSource source = source(value);
        Id pack = source.id();
        int flags = source.u8();
        BlockKind kind = BlockKind.of(flags & ~HAS_REFERENCES);
        Place place = new Place(pack, source.varint(Integer.MAX_VALUE));
        int length = source.varint(Block.MAX_BYTES);
        int crc = source.i32();
        Address base = source.remaining() == 0 ? null : source.address();
        int storedLength = base == null ? length : source.varint(length);
        return new IndexEntry(
                place, kind, (flags & HAS_REFERENCES) != 0, length, crc, base, storedLength, packs.isDamaged(pack));
    }

    static byte[] of(Totals totals) {
        return new ByteSink()
                .varint(totals.blocks())
                .varint(totals.uniqueBytes())
                .varint(totals.deltaSavedBytes())
                .varint(totals.packBytes())
                .varint(totals.lastSerial())
                .toArray();
    }

    static Totals totals(byte @Nullable [] value) throws CorruptDataException {
        if (value == null) {
            return Totals.NONE;
        }
        ByteSource source = source(value);
        return new Totals(source.varint(), source.varint(), source.varint(), source.varint(), source.varint());
    }

    static byte[] of(BlockIndex.BaseUse use) {
        return new ByteSink().varint(use.deltas()).varint(use.bytes()).toArray();
    }

    static BlockIndex.BaseUse baseUse(byte @Nullable [] value) throws CorruptDataException {
        if (value == null) {
            return BlockIndex.BaseUse.NONE;
        }
        ByteSource source = source(value);
        return new BlockIndex.BaseUse(source.varint(), source.varint());
    }

    static byte[] of(long number) {
        return new ByteSink().varint(number).toArray();
    }

    static long number(byte @Nullable [] value) throws CorruptDataException {
        return value == null ? 0 : source(value).varint();
    }

    static ByteSource source(byte[] value) {
        return new ByteSource(Bytes.of(value));
    }
}
