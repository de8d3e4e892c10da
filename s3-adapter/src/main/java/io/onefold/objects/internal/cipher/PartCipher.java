package io.onefold.objects.internal.cipher;

import io.onefold.core.CorruptDataException;
import io.onefold.objects.CustomerKey;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.function.Consumer;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The stored form of one part, or of an object that has no parts: a fresh salt, and then the bytes in segments, each
 * sealed with AES-256-GCM under the salt's own key and with its number as the nonce.
 */
public final class PartCipher {
    static final int SEGMENT_BYTES = 64 << 10;
    static final int TAG_BYTES = 16;

    private static final int NONCE_BYTES = 12;

    private final SecretKeySpec key;
    private final Cipher cipher;

    PartCipher(CustomerKey customerKey, byte[] salt) {
        key = new SecretKeySpec(Derivation.derive(customerKey, 'D', salt), "AES");
        try {
            cipher = Cipher.getInstance("AES/GCM/NoPadding");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime lacks AES-GCM", e);
        }
    }

    /** Encrypts the rest of {@code plain}, and returns its length. The observer sees it first. */
    public static long encrypt(CustomerKey key, InputStream plain, Consumer<ByteBuffer> observer, OutputStream out)
            throws IOException {
        byte[] salt = Derivation.newSalt();
        out.write(salt);
        PartCipher part = new PartCipher(key, salt);
        byte[] segment = new byte[SEGMENT_BYTES];
        byte[] sealed = new byte[SEGMENT_BYTES + TAG_BYTES];
        long sizeBytes = 0;
        int count;
        do {
            count = plain.readNBytes(segment, 0, SEGMENT_BYTES);
            if (count > 0) {
                observer.accept(ByteBuffer.wrap(segment, 0, count));
                out.write(sealed, 0, part.run(Cipher.ENCRYPT_MODE, sizeBytes / SEGMENT_BYTES, segment, count, sealed));
                sizeBytes += count;
            }
        } while (count == SEGMENT_BYTES);
        return sizeBytes;
    }

    /** The stored length of a part, and also where the segment that starts at this offset is. */
    static long storedBytes(long plainBytes) {
        return Derivation.SALT_BYTES + plainBytes + TAG_BYTES * Math.ceilDiv(plainBytes, SEGMENT_BYTES);
    }

    int run(int mode, long segment, byte[] input, int length, byte[] output) throws CorruptDataException {
        byte[] nonce =
                ByteBuffer.allocate(NONCE_BYTES).putInt(0).putLong(segment).array();
        try {
            cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
            return cipher.doFinal(input, 0, length, output);
        } catch (AEADBadTagException e) {
            throw new CorruptDataException("data that is encrypted with a customer's key has been altered");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
