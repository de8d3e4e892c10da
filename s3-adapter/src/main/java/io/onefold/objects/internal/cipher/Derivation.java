package io.onefold.objects.internal.cipher;

import io.onefold.objects.CustomerKey;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Derives what is needed from a customer's key, with HMAC-SHA256 over a label and a salt. */
final class Derivation {
    static final int SALT_BYTES = 32;

    private static final SecureRandom RANDOM = new SecureRandom();

    private Derivation() {}

    static byte[] newSalt() {
        byte[] salt = new byte[SALT_BYTES];
        RANDOM.nextBytes(salt);
        return salt;
    }

    /** Each label is one byte, so no two uses can meet. */
    static byte[] derive(CustomerKey key, char label, byte[]... inputs) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key.toBytes(), "HmacSHA256"));
            mac.update((byte) label);
            for (byte[] input : inputs) {
                mac.update(input);
            }
            return mac.doFinal();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime lacks HMAC-SHA256", e);
        }
    }
}
