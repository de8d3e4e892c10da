package io.onefold.core.internal.model;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a pack or a segment says about a block: all that is needed to rebuild its index entries.
 *
 * @param length the size of the plain body
 * @param crc the CRC32C of the plain body
 * @param base the block that this one is a delta against, or null if it is whole
 * @param storedLength the size of the delta, or of the plain body
 * @param sketch the features under which similar blocks find this one
 */
public record BlockInfo(
        Address address,
        BlockKind kind,
        int referenceCount,
        int length,
        int crc,
        @Nullable Address base,
        int storedLength,
        List<Long> sketch) {
    public static final int FEATURE_BYTES = 6;

    private static final int KIND_MASK = 0x07;
    private static final int DELTA_FLAG = 0x08;
    private static final int FEATURE_COUNT_SHIFT = 4;

    public static BlockInfo whole(Address address, PlainBlock block) {
        int length = block.body().length();
        return new BlockInfo(
                address,
                block.kind(),
                block.referenceCount(),
                length,
                block.body().crc32c(),
                null,
                length,
                List.of());
    }

    public BlockInfo withSketch(List<Long> features) {
        return new BlockInfo(address, kind, referenceCount, length, crc, base, storedLength, features);
    }

    /** A delta has no sketch, since it can never be a base. */
    public BlockInfo asDelta(Address against, int deltaLength) {
        return new BlockInfo(address, kind, referenceCount, length, crc, against, deltaLength, List.of());
    }

    public void writeTo(ByteSink sink) {
        sink.u8(kind.code() | (base == null ? 0 : DELTA_FLAG) | (sketch.size() << FEATURE_COUNT_SHIFT));
        sink.address(address).varint(length).i32(crc);
        if (kind != BlockKind.DATA) {
            sink.varint(referenceCount);
        }
        if (base != null) {
            sink.address(base).varint(storedLength);
        }
        sketch.forEach(feature -> sink.fixed(feature, FEATURE_BYTES));
    }

    public static BlockInfo readFrom(ByteSource source) throws CorruptDataException {
        int flags = source.u8();
        BlockKind kind = BlockKind.of(flags & KIND_MASK);
        Address address = source.address();
        int length = source.varint(Block.MAX_BYTES);
        int crc = source.i32();
        int referenceCount = kind == BlockKind.DATA ? 0 : source.varint(length / Address.BYTES);
        Address base = (flags & DELTA_FLAG) == 0 ? null : source.address();
        int storedLength = base == null ? length : source.varint(length);
        List<Long> sketch = new ArrayList<>();
        for (int i = 0; i < flags >> FEATURE_COUNT_SHIFT; i++) {
            sketch.add(source.fixed(FEATURE_BYTES));
        }
        return new BlockInfo(address, kind, referenceCount, length, crc, base, storedLength, sketch);
    }
}
