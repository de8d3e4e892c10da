package io.onefold.s3.internal.auth;

import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** What both versions of the signature check, and how they refuse. */
final class Checks {
    static final Duration MAX_CLOCK_SKEW = Duration.ofMinutes(15);

    /** A secret as a line of headers, or in a canonical query. */
    private static final Pattern SECRET =
            Pattern.compile("(?i)((?:customer-key|security-token|authorization|x-amz-signature):)[^\\n]*+"
                    + "|((?:customer-key|security-token)=)[^\\n&]*+");

    private Checks() {}

    static Authenticator.Key key(Authenticator.Keys keys, String accessKey) throws IOException {
        return keys.find(accessKey)
                .orElseThrow(() -> ErrorCode.INVALID_ACCESS_KEY_ID.error("The server does not know this access key."));
    }

    /** The time that a request which is signed in its header gives. */
    static Instant timeOf(S3Request request) throws S3Error {
        Map<String, String> headers = request.sentHeaders();
        String date = headers.getOrDefault("x-amz-date", headers.getOrDefault("date", ""));
        return Dates.parseSignature(date)
                .or(() -> Dates.parseHttp(date))
                .filter(time -> !time.isBefore(Instant.EPOCH))
                .orElseThrow(() ->
                        ErrorCode.ACCESS_DENIED.error("A signed request needs a valid Date or x-amz-date header."));
    }

    static void requireRecent(Instant time, Instant now) throws S3Error {
        if (Duration.between(time, now).abs().compareTo(MAX_CLOCK_SKEW) > 0) {
            throw ErrorCode.REQUEST_TIME_TOO_SKEWED
                    .error("The request's time is more than 15 minutes from the server's. Check both clocks.")
                    .detail("RequestTime", Dates.signature(time))
                    .detail("ServerTime", Dates.xml(now));
        }
    }

    static String field(Map<String, String> form, String name) throws S3Error {
        String value = form.get(name.toLowerCase(Locale.ROOT));
        if (value == null) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("A signed form needs a field named '" + name + "', before the file.")
                    .detail("ArgumentName", name);
        }
        return value;
    }

    static S3Error expired(Instant now) {
        return ErrorCode.ACCESS_DENIED.error("Request has expired").detail("ServerTime", Dates.xml(now));
    }

    static S3Error mismatch() {
        return ErrorCode.SIGNATURE_DOES_NOT_MATCH.error(
                "The signature is not the one that the server calculated. Check the secret key.");
    }

    /** Signed text as an error may show it. Clients log their errors, so keys and tokens are left out. */
    static String shown(String signedText) {
        return SECRET.matcher(signedText).replaceAll("$1$2(hidden)");
    }
}
