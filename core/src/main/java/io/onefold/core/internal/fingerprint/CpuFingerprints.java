package io.onefold.core.internal.fingerprint;

import io.onefold.core.Address;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.spi.FingerprintDevice;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;

/** The JDK's SHA-256, on the calling thread, over a 64-byte prefix and the block's body. */
public final class CpuFingerprints implements FingerprintBackend {
    private static final int PREFIX_BYTES = FingerprintDevice.PREFIX_BYTES;

    /** The prefix starts with the store's fingerprint key, which is all zero in a store that is not encrypted. */
    private static final int KEY_BYTES = 32;

    private final byte[] key;

    public CpuFingerprints(Keyring keys) {
        key = keys.fingerprintKey();
    }

    @Override
    public List<Address> fingerprint(List<PlainBlock> blocks) {
        MessageDigest sha256 = Keyring.sha256();
        ByteBuffer prefix = ByteBuffer.allocate(PREFIX_BYTES).put(key);
        List<Address> addresses = new ArrayList<>(blocks.size());
        for (PlainBlock block : blocks) {
            prefix.put(KEY_BYTES, (byte) block.kind().code()).putInt(KEY_BYTES + 1, block.referenceCount());
            sha256.update(prefix.array());
            sha256.update(
                    block.body().array(), block.body().offset(), block.body().length());
            addresses.add(Address.readFrom(ByteBuffer.wrap(sha256.digest())));
        }
        return addresses;
    }

    /** The prefix that all data blocks share. */
    byte[] dataPrefix() {
        return ByteBuffer.allocate(PREFIX_BYTES)
                .put(key)
                .put((byte) BlockKind.DATA.code())
                .array();
    }

    /** What a {@link FingerprintDevice} computes. */
    public static byte[] digest(byte[] prefix, List<ByteBuffer> chunks) {
        MessageDigest sha256 = Keyring.sha256();
        ByteBuffer digests = ByteBuffer.allocate(chunks.size() * Address.BYTES);
        for (ByteBuffer chunk : chunks) {
            sha256.update(prefix);
            sha256.update(chunk.duplicate());
            digests.put(sha256.digest());
        }
        return digests.array();
    }
}
