package io.onefold.s3.internal.body;

import io.onefold.s3.internal.auth.Caller;
import io.onefold.s3.internal.auth.Hashes;
import io.onefold.s3.internal.auth.SignatureChain;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.Numbers;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The bytes that a request carries. It ends normally only if their length and every signature over them are right. */
public final class Payload extends InputStream {
    private static final String UNSIGNED = "UNSIGNED-PAYLOAD";
    private static final String SIGNED_CHUNKS = "STREAMING-AWS4-HMAC-SHA256-PAYLOAD";
    private static final String SIGNED_CHUNKS_WITH_TRAILER = "STREAMING-AWS4-HMAC-SHA256-PAYLOAD-TRAILER";
    private static final String UNSIGNED_CHUNKS_WITH_TRAILER = "STREAMING-UNSIGNED-PAYLOAD-TRAILER";
    private static final String DECODED_LENGTH = "x-amz-decoded-content-length";
    private static final int SHA256_HEX_DIGITS = 64;

    private final InputStream source;
    private final String promisedHash;
    private final @Nullable MessageDigest hash;
    private final @Nullable String trailerName;
    private final long sizeBytes;
    private long readBytes;
    private boolean ended;
    private @Nullable IOException failure;

    /**
     * Checks the headers that describe a body, and reads none of it.
     *
     * @param bodyBytes the length of {@code body}, or -1 if that is not known
     */
    public Payload(S3Request request, Caller caller, InputStream body, long bodyBytes) throws S3Error {
        promisedHash = request.headers().getOrDefault("x-amz-content-sha256", UNSIGNED);
        String trailer = request.header("x-amz-trailer");
        trailerName = trailer == null ? null : trailer.toLowerCase(Locale.ROOT);
        source = switch (promisedHash) {
            case SIGNED_CHUNKS, SIGNED_CHUNKS_WITH_TRAILER -> new AwsChunkedInput(body, chainOf(caller), trailerName);
            case UNSIGNED_CHUNKS_WITH_TRAILER -> new AwsChunkedInput(body, null, trailerName);
            default -> body;
        };
        boolean chunked = source instanceof AwsChunkedInput;
        hash = chunked || promisedHash.equals(UNSIGNED) ? null : Hashes.sha256();
        if (hash != null && !isSha256(promisedHash)) {
            throw ErrorCode.INVALID_ARGUMENT.error("x-amz-content-sha256 must be a SHA-256 in hex, " + UNSIGNED + ", "
                    + SIGNED_CHUNKS + ", " + SIGNED_CHUNKS_WITH_TRAILER + " or " + UNSIGNED_CHUNKS_WITH_TRAILER + ".");
        }
        if (trailerName != null && !promisedHash.endsWith("-TRAILER")) {
            throw ErrorCode.INVALID_REQUEST.error("x-amz-trailer needs an x-amz-content-sha256 that allows a trailer.");
        }
        String decodedLength = request.header(DECODED_LENGTH);
        if (decodedLength == null && chunked) {
            throw ErrorCode.MISSING_CONTENT_LENGTH.error("An aws-chunked body needs " + DECODED_LENGTH + ".");
        }
        // This is held against a plain body too, so that chunks which were not declared are never stored as data.
        sizeBytes =
                decodedLength == null ? bodyBytes : Numbers.argument(DECODED_LENGTH, decodedLength, 0, Long.MAX_VALUE);
    }

    private static boolean isSha256(String text) {
        return text.length() == SHA256_HEX_DIGITS && text.chars().allMatch(HexFormat::isHexDigit);
    }

    private static SignatureChain chainOf(Caller caller) throws S3Error {
        if (caller instanceof Caller.Signed signed && signed.chain() != null) {
            return signed.chain();
        }
        throw ErrorCode.INVALID_REQUEST.error("Signed chunks need a request with a signature of version 4.");
    }

    static S3Error cutShort() {
        return ErrorCode.INCOMPLETE_BODY.error("The body is shorter than the request said.");
    }

    /** The promised length, or -1 if there is none. */
    public long sizeBytes() {
        return sizeBytes;
    }

    @Nullable
    String trailerName() {
        return trailerName;
    }

    Optional<String> trailerValue() {
        return source instanceof AwsChunkedInput chunks ? chunks.trailerValue() : Optional.empty();
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    /** A failure is final, since a check that has failed has also lost its place and could pass the next time. */
    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (failure != null) {
            throw failure;
        }
        try {
            return readChecked(target, offset, length);
        } catch (IOException e) {
            failure = e;
            throw e;
        }
    }

    private int readChecked(byte[] target, int offset, int length) throws IOException {
        int count = source.read(target, offset, length);
        if (count < 0) {
            checkEnd();
            return -1;
        }
        readBytes += count;
        if (sizeBytes >= 0 && readBytes > sizeBytes) {
            throw ErrorCode.INCOMPLETE_BODY.error("The body is longer than the request said.");
        }
        if (hash != null) {
            hash.update(target, offset, count);
        }
        return count;
    }

    private void checkEnd() throws S3Error {
        if (ended) {
            return;
        }
        if (readBytes < sizeBytes) {
            throw cutShort();
        }
        if (hash != null && !HexFormat.of().formatHex(hash.digest()).equalsIgnoreCase(promisedHash)) {
            throw ErrorCode.CONTENT_SHA256_MISMATCH.error(
                    "The body does not have the SHA-256 that x-amz-content-sha256 gives.");
        }
        ended = true;
    }
}
