package io.onefold.core.internal.parity;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.fingerprint.CpuFingerprints;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.PlainBlock;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What a map says of a block. A redundant block names no source: any block with its fingerprint will do.
 *
 * @param fingerprint null for a block of zeros that is not coded
 * @param crc of a unique block, to make sure that the bytes which are coded are those that were fingerprinted
 */
record BlockEntry(@Nullable Address fingerprint, boolean unique, int crc) {
    static final BlockEntry ZEROS = new BlockEntry(null, false, 0);

    private static final int ZERO = 0;
    private static final int REDUNDANT = 1;
    private static final int UNIQUE = 2;
    private static final CpuFingerprints FINGERPRINTS = new CpuFingerprints(Keyring.NONE);

    /** The entry of a block that is to be coded. */
    static BlockEntry of(Bytes block) {
        return new BlockEntry(FINGERPRINTS.fingerprintOnCpu(PlainBlock.data(block)), true, block.crc32c());
    }

    BlockEntry asRedundant() {
        return new BlockEntry(fingerprint, false, 0);
    }

    boolean describes(Bytes block) {
        return fingerprint == null ? block.isAllZero() : fingerprint.equals(of(block).fingerprint);
    }

    Bytes encode() {
        ByteSink sink = new ByteSink();
        if (fingerprint == null) {
            return sink.u8(ZERO).view();
        }
        return (unique
                        ? sink.u8(UNIQUE).address(fingerprint).i32(crc)
                        : sink.u8(REDUNDANT).address(fingerprint))
                .view();
    }

    static BlockEntry readFrom(MapCopies.Cursor map) throws IOException {
        return switch (map.next(1).u8()) {
            case ZERO -> ZEROS;
            case REDUNDANT -> new BlockEntry(map.next(Address.BYTES).address(), false, 0);
            case UNIQUE ->
                new BlockEntry(
                        map.next(Address.BYTES).address(),
                        true,
                        map.next(Integer.BYTES).i32());
            default -> throw new CorruptDataException("the map has an entry of an unknown kind");
        };
    }
}
