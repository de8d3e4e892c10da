package io.onefold.s3.internal.auth;

import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.Numbers;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a request says about its own signature, before any of it is believed.
 *
 * @param lifetime how long a presigned URL is good for; null when the signature is in the Authorization header
 */
record Claim(
        Credential credential,
        String signedHeaders,
        String signature,
        Instant time,
        String timestamp,
        String payloadHash,
        @Nullable Duration lifetime) {

    static final String ALGORITHM = "AWS4-HMAC-SHA256";
    static final String SIGNATURE_PARAMETER = "X-Amz-Signature";
    private static final long MAX_LIFETIME_SECONDS = Duration.ofDays(7).toSeconds();

    /** An access key, and the day and region for which it signed. */
    record Credential(String accessKey, String day, String region) {

        static Credential parse(String text, ErrorCode malformed) throws S3Error {
            String[] parts = text.split("/", -1);
            if (parts.length != 5 || !parts[3].equals("s3") || !parts[4].equals("aws4_request")) {
                throw malformed.error("The credential must read ACCESS-KEY/YYYYMMDD/REGION/s3/aws4_request.");
            }
            return new Credential(parts[0], parts[1], parts[2]);
        }

        String scope() {
            return day + "/" + region + "/s3/aws4_request";
        }
    }

    static Claim fromHeader(S3Request request, String authorization) throws S3Error {
        ErrorCode malformed = ErrorCode.AUTHORIZATION_HEADER_MALFORMED;
        Map<String, String> fields = new HashMap<>(4);
        for (String field : authorization.substring(ALGORITHM.length()).split(",", -1)) {
            int equals = field.indexOf('=');
            if (equals < 0
                    || fields.put(
                                    field.substring(0, equals).trim(),
                                    field.substring(equals + 1).trim())
                            != null) {
                throw malformed.error(
                        "The Authorization header must hold Credential, SignedHeaders and Signature, once each.");
            }
        }
        Credential credential = Credential.parse(require(fields, "Credential", malformed), malformed);
        Instant time = Checks.timeOf(request);
        return new Claim(
                credential,
                require(fields, "SignedHeaders", malformed),
                require(fields, "Signature", malformed),
                time,
                Dates.signature(time),
                require(request.sentHeaders(), "x-amz-content-sha256", ErrorCode.INVALID_REQUEST),
                null);
    }

    static Claim fromQuery(S3Request request) throws S3Error {
        ErrorCode malformed = ErrorCode.AUTHORIZATION_QUERY_PARAMETERS_ERROR;
        Map<String, String> query = request.sentQuery();
        if (!require(query, "X-Amz-Algorithm", malformed).equals(ALGORITHM)) {
            throw malformed.error("X-Amz-Algorithm must be " + ALGORITHM + ".");
        }
        String timestamp = require(query, "X-Amz-Date", malformed);
        long seconds = Numbers.parse(require(query, "X-Amz-Expires", malformed));
        if (seconds < 0 || seconds > MAX_LIFETIME_SECONDS) {
            throw malformed.error(
                    "X-Amz-Expires must be from 0 to " + MAX_LIFETIME_SECONDS + " seconds, which is a week.");
        }
        return new Claim(
                Credential.parse(require(query, "X-Amz-Credential", malformed), malformed),
                require(query, "X-Amz-SignedHeaders", malformed),
                require(query, SIGNATURE_PARAMETER, malformed),
                Dates.parseSignature(timestamp)
                        .orElseThrow(() -> malformed.error("X-Amz-Date must read YYYYMMDDTHHMMSSZ.")),
                timestamp,
                request.headers().getOrDefault("x-amz-content-sha256", "UNSIGNED-PAYLOAD"),
                Duration.ofSeconds(seconds));
    }

    /** The error for a claim that contradicts itself or the server. */
    S3Error malformed(String message) {
        return (lifetime == null
                        ? ErrorCode.AUTHORIZATION_HEADER_MALFORMED
                        : ErrorCode.AUTHORIZATION_QUERY_PARAMETERS_ERROR)
                .error(message);
    }

    private static String require(Map<String, String> fields, String name, ErrorCode missing) throws S3Error {
        String value = fields.get(name);
        if (value == null) {
            throw missing.error("A signed request needs " + name + ".");
        }
        return value;
    }
}
