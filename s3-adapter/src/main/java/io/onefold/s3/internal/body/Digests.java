package io.onefold.s3.internal.body;

import static java.util.Objects.requireNonNull;

import io.onefold.objects.Checksum;
import io.onefold.objects.ChecksumAlgorithm;
import io.onefold.objects.WriteOptions;
import io.onefold.s3.internal.auth.Hashes;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The Content-MD5 and the checksum that a request promises for its payload, in a header or a trailer. */
public final class Digests {
    private static final int MD5_BYTES = 16;

    private final byte @Nullable [] md5;
    private final @Nullable ChecksumAlgorithm algorithm;
    private final Supplier<Optional<byte[]>> checksum;

    private Digests(byte @Nullable [] md5, @Nullable ChecksumAlgorithm algorithm, Supplier<Optional<byte[]>> checksum) {
        this.md5 = md5;
        this.algorithm = algorithm;
        this.checksum = checksum;
    }

    public static Digests of(S3Request request, Payload payload) throws S3Error {
        byte[] md5 = contentMd5(request);
        ChecksumAlgorithm inHeader = ChecksumNames.sentWith(request).orElse(null);
        String trailer = payload.trailerName();
        if (trailer != null) {
            if (inHeader != null) {
                throw ChecksumNames.several();
            }
            ChecksumAlgorithm inTrailer = ChecksumNames.ofHeader(trailer)
                    .orElseThrow(
                            () -> ErrorCode.INVALID_REQUEST.error("x-amz-trailer must name one supported checksum."));
            return new Digests(
                    md5,
                    inTrailer,
                    () -> Optional.of(decode(payload.trailerValue().orElseThrow())));
        }
        if (inHeader != null) {
            Checksum value =
                    ChecksumNames.parse(inHeader, requireNonNull(request.header(ChecksumNames.header(inHeader))));
            return new Digests(md5, inHeader, () -> Optional.of(value.toBytes()));
        }
        return new Digests(
                md5,
                ChecksumNames.namedBy(request, "x-amz-sdk-checksum-algorithm").orElse(null),
                Optional::empty);
    }

    /** For a request whose checksum headers describe something other than its body. */
    public static Digests md5Only(S3Request request) throws S3Error {
        return new Digests(contentMd5(request), null, Optional::empty);
    }

    private static byte @Nullable [] contentMd5(S3Request request) throws S3Error {
        String header = request.header("content-md5");
        byte[] md5 = header == null ? null : decode(header);
        if (md5 != null && md5.length != MD5_BYTES) {
            throw ErrorCode.INVALID_DIGEST.error("Content-MD5 is not 16 bytes in Base64.");
        }
        return md5;
    }

    /** Text that is not Base64 gives a value that no digest has. */
    private static byte[] decode(String base64) {
        try {
            return Base64.getDecoder().decode(base64);
        } catch (IllegalArgumentException e) {
            return new byte[0];
        }
    }

    /** Has the object store check them, which computes these digests anyway. */
    public WriteOptions addTo(WriteOptions options) {
        WriteOptions withMd5 = md5 == null ? options : options.withExpectedMd5(md5);
        return algorithm == null ? withMd5 : withMd5.withChecksum(algorithm, checksum);
    }

    /** Checks the whole payload, and returns whether there was anything to check it against. */
    public boolean check(byte[] payload) throws S3Error {
        if (md5 != null && !Arrays.equals(md5, Hashes.digest("MD5").digest(payload))) {
            throw ErrorCode.BAD_DIGEST.error("The body does not have the MD5 that Content-MD5 gives.");
        }
        byte[] expected = checksum.get().orElse(null);
        if (algorithm != null
                && expected != null
                && !Arrays.equals(expected, Checksum.compute(algorithm, payload).toBytes())) {
            throw ErrorCode.BAD_DIGEST.error("The body does not have the " + algorithm + " that the request gives.");
        }
        return md5 != null || expected != null;
    }
}
