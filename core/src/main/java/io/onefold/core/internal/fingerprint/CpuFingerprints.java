package io.onefold.core.internal.fingerprint;

import io.onefold.core.Address;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.digest.Sha256;
import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.spi.FingerprintDevice;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** SHA-256, on the calling thread, over a 64-byte prefix and the block's body. */
public final class CpuFingerprints implements FingerprintBackend {
    /** The prefix starts with the store's fingerprint key, which is all zero in a store that is not encrypted. */
    private final byte[] key;

    public CpuFingerprints(Keyring keys) {
        key = keys.fingerprintKey();
    }

    @Override
    public List<Address> fingerprint(List<PlainBlock> blocks) {
        if (areData(blocks)) {
            return addresses(Sha256.ofEach(dataPrefix(), bodies(blocks)));
        }
        List<Address> addresses = new ArrayList<>(blocks.size());
        for (PlainBlock block : blocks) {
            addresses.addAll(addresses(Sha256.oneByOne(
                    prefix(block.kind(), block.referenceCount()),
                    List.of(block.body().buffer()))));
        }
        return addresses;
    }

    /** The prefix that all data blocks share. */
    byte[] dataPrefix() {
        return prefix(BlockKind.DATA, 0);
    }

    private byte[] prefix(BlockKind kind, int referenceCount) {
        return ByteBuffer.allocate(FingerprintDevice.PREFIX_BYTES)
                .put(key)
                .put((byte) kind.code())
                .putInt(referenceCount)
                .array();
    }

    static boolean areData(List<PlainBlock> blocks) {
        for (PlainBlock block : blocks) {
            if (block.kind() != BlockKind.DATA || block.referenceCount() > 0) {
                return false;
            }
        }
        return true;
    }

    static List<ByteBuffer> bodies(List<PlainBlock> blocks) {
        List<ByteBuffer> bodies = new ArrayList<>(blocks.size());
        for (PlainBlock block : blocks) {
            bodies.add(block.body().buffer());
        }
        return bodies;
    }

    static List<Address> addresses(byte[] digests) {
        List<Address> addresses = new ArrayList<>(digests.length / Address.BYTES);
        for (ByteBuffer rest = ByteBuffer.wrap(digests); rest.hasRemaining(); ) {
            addresses.add(Address.readFrom(rest));
        }
        return addresses;
    }
}
