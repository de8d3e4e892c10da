package io.onefold.core.internal.digest;

import io.onefold.core.Address;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;

/** SHA-256, by the JDK or in the lanes of a vector, whichever {@link LaneTrial} has measured to be faster for the messages at hand. */
public final class Sha256 {
    static final int BLOCK_BYTES = 64;

    private static final LaneTrial TRIAL = new LaneTrial();

    private Sha256() {}

    public static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java platform must have SHA-256", e);
        }
    }

    /** The digests, one after another, of each message behind the same prefix. The buffers keep their positions. */
    public static byte[] ofEach(byte[] prefix, List<ByteBuffer> messages) {
        if (messages.size() < 2 || prefix.length != BLOCK_BYTES) {
            return oneByOne(prefix, messages);
        }
        if (TRIAL.lanesWin(messages)) {
            return Sha256Lanes.ofEach(prefix, messages);
        }
        long startNanos = System.nanoTime();
        byte[] digests = oneByOne(prefix, messages);
        TRIAL.spentWithoutLanes(System.nanoTime() - startNanos);
        return digests;
    }

    /** The same by the JDK alone, for checking what another has computed. */
    public static byte[] oneByOne(byte[] prefix, List<ByteBuffer> messages) {
        MessageDigest sha256 = newDigest();
        ByteBuffer digests = ByteBuffer.allocate(messages.size() * Address.BYTES);
        for (ByteBuffer message : messages) {
            sha256.update(prefix);
            sha256.update(message.duplicate());
            digests.put(sha256.digest());
        }
        return digests.array();
    }
}
