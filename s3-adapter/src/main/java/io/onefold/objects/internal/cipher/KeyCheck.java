package io.onefold.objects.internal.cipher;

import io.onefold.objects.CustomerKey;
import io.onefold.objects.ObjectStoreException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A salt and a hash of it under the customer's key. It tells the right key from a wrong one, and reveals neither. */
public final class KeyCheck {
    public static final int BYTES = 2 * Derivation.SALT_BYTES;

    private static final int MD5_BYTES = 16;

    private final byte[] bytes;

    public KeyCheck(byte[] bytes) {
        this.bytes = bytes;
    }

    public static KeyCheck of(CustomerKey key) {
        return of(key, Derivation.newSalt());
    }

    private static KeyCheck of(CustomerKey key, byte[] salt) {
        return new KeyCheck(ByteBuffer.allocate(BYTES)
                .put(salt)
                .put(Derivation.derive(key, 'C', salt))
                .array());
    }

    /** Returns only if the key is the one that {@code check} was made with, or there is neither. */
    public static void require(@Nullable KeyCheck check, Optional<CustomerKey> key) throws ObjectStoreException {
        if ((check == null) != key.isEmpty()) {
            throw new ObjectStoreException(
                    ObjectStoreException.Reason.INVALID_REQUEST,
                    check == null
                            ? "a customer's key was given for data that is not encrypted with one"
                            : "the data is encrypted with a customer's key (SSE-C), which must be given");
        }
        if (check != null && !MessageDigest.isEqual(check.bytes, of(key.orElseThrow(), check.salt()).bytes)) {
            throw new ObjectStoreException(
                    ObjectStoreException.Reason.INVALID_ARGUMENT, "the data is encrypted with another customer's key");
        }
    }

    /** An ETag that says nothing about the bytes, and is the same when a part is sent again. */
    public byte[] disguise(CustomerKey key, byte[] md5) {
        return Arrays.copyOf(Derivation.derive(key, 'E', salt(), md5), MD5_BYTES);
    }

    public byte[] toBytes() {
        return bytes.clone();
    }

    private byte[] salt() {
        return Arrays.copyOf(bytes, Derivation.SALT_BYTES);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KeyCheck that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }
}
