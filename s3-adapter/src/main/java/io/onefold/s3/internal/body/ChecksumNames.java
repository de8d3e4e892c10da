package io.onefold.s3.internal.body;

import static java.util.Objects.requireNonNull;

import io.onefold.objects.Checksum;
import io.onefold.objects.ChecksumAlgorithm;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import java.util.Base64;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** How checksums are named and written in headers and XML. */
public final class ChecksumNames {
    private static final Map<ChecksumAlgorithm, String> HEADERS = new EnumMap<>(ChecksumAlgorithm.class);

    static {
        for (ChecksumAlgorithm algorithm : ChecksumAlgorithm.values()) {
            HEADERS.put(algorithm, "x-amz-checksum-" + algorithm.name().toLowerCase(Locale.ROOT));
        }
    }

    private ChecksumNames() {}

    public static String header(ChecksumAlgorithm algorithm) {
        return requireNonNull(HEADERS.get(algorithm));
    }

    public static String element(ChecksumAlgorithm algorithm) {
        return "Checksum" + algorithm.name();
    }

    public static Optional<ChecksumAlgorithm> ofHeader(String lowerCaseName) {
        return HEADERS.keySet().stream()
                .filter(algorithm -> header(algorithm).equals(lowerCaseName))
                .findFirst();
    }

    /** The algorithm that a header such as x-amz-checksum-algorithm names, if the request has it. */
    public static Optional<ChecksumAlgorithm> namedBy(S3Request request, String header) throws S3Error {
        String name = request.header(header);
        if (name == null) {
            return Optional.empty();
        }
        return Optional.of(ofHeader("x-amz-checksum-" + name.toLowerCase(Locale.ROOT))
                .orElseThrow(
                        () -> ErrorCode.INVALID_REQUEST.error(header + " must be one of " + HEADERS.keySet() + ".")));
    }

    /** The algorithm whose value the request has in a header, if any. */
    public static Optional<ChecksumAlgorithm> sentWith(S3Request request) throws S3Error {
        ChecksumAlgorithm found = null;
        for (Map.Entry<ChecksumAlgorithm, String> header : HEADERS.entrySet()) {
            if (request.header(header.getValue()) != null) {
                if (found != null) {
                    throw several();
                }
                found = header.getKey();
            }
        }
        return Optional.ofNullable(found);
    }

    public static Checksum parse(ChecksumAlgorithm algorithm, String base64) throws S3Error {
        try {
            return Checksum.of(algorithm, Base64.getDecoder().decode(base64));
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "The value for " + header(algorithm) + " is not " + algorithm.sizeBytes() + " bytes in Base64.");
        }
    }

    static S3Error several() {
        return ErrorCode.INVALID_REQUEST.error("A request may have only one checksum.");
    }
}
