package io.onefold.s3.internal.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import java.security.MessageDigest;
import java.util.HexFormat;
import javax.crypto.Mac;

/** Checks a request's signature and then those of its chunks and trailer, each of which covers the one before. */
public final class SignatureChain {
    private final Mac mac;
    private final String timeAndScope;
    private String previous = "";

    SignatureChain(byte[] signingKey, String timestamp, String scope) {
        this.mac = Hashes.hmac(signingKey);
        this.timeAndScope = "\n" + timestamp + "\n" + scope + "\n";
    }

    String stringToSign(String canonicalRequest) {
        return Claim.ALGORITHM + timeAndScope + Hashes.sha256Hex(canonicalRequest);
    }

    public void checkChunk(byte[] sha256, String signature) throws S3Error {
        String hashes = Hashes.EMPTY_SHA256 + "\n" + HexFormat.of().formatHex(sha256);
        if (!accepts(Claim.ALGORITHM + "-PAYLOAD" + timeAndScope + previous + "\n" + hashes, signature)) {
            throw ErrorCode.SIGNATURE_DOES_NOT_MATCH.error("A chunk of the body does not match its signature.");
        }
    }

    /** Checks the trailing headers, given as lines of {@code name:value} that each end with a line feed. */
    public void checkTrailer(String lines, String signature) throws S3Error {
        if (!accepts(
                Claim.ALGORITHM + "-TRAILER" + timeAndScope + previous + "\n" + Hashes.sha256Hex(lines), signature)) {
            throw ErrorCode.SIGNATURE_DOES_NOT_MATCH.error("The body's trailer does not match its signature.");
        }
    }

    /** Compares in constant time, and moves the chain on if the signature is right. */
    boolean accepts(String stringToSign, String signature) {
        String expected = HexFormat.of().formatHex(mac.doFinal(stringToSign.getBytes(UTF_8)));
        if (!MessageDigest.isEqual(expected.getBytes(UTF_8), signature.getBytes(UTF_8))) {
            return false;
        }
        previous = expected;
        return true;
    }
}
