package io.onefold.s3.internal.tls;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.PublicKey;

/** Puts a key in OpenSSL's traditional RSA or EC form into the envelope that the JDK reads. */
final class Pkcs8 {
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;
    private static final byte[] VERSION_0 = {0x02, 0x01, 0x00};

    private Pkcs8() {}

    /** The envelope must name the algorithm and the curve, which the public key's encoding does in the same words. */
    static byte[] wrap(byte[] traditionalKey, PublicKey publicKey) {
        ByteBuffer keyInfo = ByteBuffer.wrap(publicKey.getEncoded());
        enter(keyInfo);
        byte[] algorithm = new byte[enter(keyInfo)];
        keyInfo.get(algorithm);
        ByteArrayOutputStream fields = new ByteArrayOutputStream();
        fields.writeBytes(VERSION_0);
        fields.writeBytes(value(SEQUENCE, algorithm));
        fields.writeBytes(value(OCTET_STRING, traditionalKey));
        return value(SEQUENCE, fields.toByteArray());
    }

    /** Moves past a DER value's tag and length, and returns the length. */
    private static int enter(ByteBuffer der) {
        der.get();
        int first = der.get();
        if (first >= 0) {
            return first;
        }
        byte[] length = new byte[first & 0x7F];
        der.get(length);
        return new BigInteger(1, length).intValueExact();
    }

    private static byte[] value(int tag, byte[] content) {
        ByteArrayOutputStream der = new ByteArrayOutputStream();
        der.write(tag);
        int lengthBytes = Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(content.length), Byte.SIZE);
        if (content.length >= 0x80) {
            der.write(0x80 | lengthBytes);
        }
        for (int i = Math.max(lengthBytes, 1) - 1; i >= 0; i--) {
            der.write(content.length >>> (Byte.SIZE * i));
        }
        der.writeBytes(content);
        return der.toByteArray();
    }
}
