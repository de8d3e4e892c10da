package io.onefold.it.reader;

import static io.onefold.it.reader.Input.bigEndian;
import static io.onefold.it.reader.Input.check;

import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;

/** Decrypts data that is stored under a customer's key. */
final class CustomerData {
    private static final int SEGMENT_BYTES = 64 * 1024;

    private CustomerData() {}

    static byte[] decrypt(byte[] customerKey, Input tag33, List<Integer> partSizes, Input stored)
            throws GeneralSecurityException {
        check(
                Arrays.equals(Crypto.derive(customerKey, 'C', tag33.at(0).take(32)), tag33.take(32)),
                "the customer's key");
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        for (int size : partSizes) {
            byte[] key = Crypto.derive(customerKey, 'D', stored.take(32));
            for (int segment = 0; segment < Math.ceilDiv(size, SEGMENT_BYTES); segment++) {
                byte[] sealed = stored.take(Math.min(SEGMENT_BYTES, size - segment * SEGMENT_BYTES) + 16);
                plain.writeBytes(
                        Crypto.decrypt(key, Input.join(new byte[4], bigEndian(segment, 8)), new byte[0], sealed));
            }
        }
        stored.end();
        return plain.toByteArray();
    }
}
