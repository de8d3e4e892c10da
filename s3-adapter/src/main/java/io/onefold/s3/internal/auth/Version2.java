package io.onefold.s3.internal.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.Numbers;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import java.io.IOException;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** AWS Signature Version 2, which old clients use, and which boto3 still picks for presigned URLs. */
final class Version2 {
    static final String SCHEME = "AWS";

    private final Authenticator.Keys keys;
    private final InstantSource clock;

    Version2(Authenticator.Keys keys, InstantSource clock) {
        this.keys = keys;
        this.clock = clock;
    }

    Caller verifyHeader(S3Request request, String authorization) throws IOException {
        int colon = authorization.lastIndexOf(':');
        if (colon < 0) {
            throw ErrorCode.INVALID_ARGUMENT.error("The Authorization header must read AWS ACCESS-KEY:SIGNATURE.");
        }
        Instant time = Checks.timeOf(request);
        Checks.requireRecent(time, clock.instant());
        String accessKey = authorization.substring(SCHEME.length(), colon).trim();
        Authenticator.Key key = Checks.key(keys, accessKey);
        Map<String, String> headers = request.sentHeaders();
        String date = headers.containsKey("x-amz-date") ? "" : headers.getOrDefault("date", "");
        check(key, request, Version2Text.candidates(request, date, false), authorization.substring(colon + 1));
        return new Caller.Signed(accessKey, key, SCHEME, Caller.Signed.IN_HEADER, time, null);
    }

    Caller verifyQuery(S3Request request) throws IOException {
        String accessKey = request.sentQuery().get("AWSAccessKeyId");
        String signature = request.sentQuery().get("Signature");
        String expires = request.sentQuery().getOrDefault("Expires", "");
        long lastSecond = Numbers.parse(expires);
        if (accessKey == null || signature == null || lastSecond < 0) {
            throw ErrorCode.ACCESS_DENIED.error(
                    "A presigned URL needs AWSAccessKeyId, Signature, and Expires in seconds since 1970.");
        }
        Instant now = clock.instant();
        if (now.getEpochSecond() > lastSecond) {
            throw Checks.expired(now);
        }
        Authenticator.Key key = Checks.key(keys, accessKey);
        // Base64 has no spaces: they are plus signs that lost their encoding on the way.
        check(key, request, Version2Text.candidates(request, expires, true), signature.replace(' ', '+'));
        return new Caller.Signed(accessKey, key, SCHEME, Caller.Signed.IN_QUERY, null, null);
    }

    Caller verifyForm(Map<String, String> form) throws IOException {
        String policy = Checks.field(form, "Policy");
        String signature = Checks.field(form, "Signature");
        String accessKey = Checks.field(form, "AWSAccessKeyId");
        Authenticator.Key key = Checks.key(keys, accessKey);
        if (!signs(key, policy.getBytes(UTF_8), signature)) {
            throw Checks.mismatch();
        }
        return new Caller.Signed(accessKey, key, SCHEME, Caller.Signed.IN_FORM, null, null);
    }

    private static void check(Authenticator.Key key, S3Request request, List<String> texts, String signature)
            throws S3Error {
        if (texts.stream().noneMatch(text -> signs(key, text.getBytes(ISO_8859_1), signature))) {
            throw Version2Text.laterSubresource(request)
                    .map(name -> ErrorCode.SIGNATURE_DOES_NOT_MATCH.error("The signature must cover ?" + name
                            + ", which many clients leave out in version 2. Please use AWS4-HMAC-SHA256."))
                    .orElseGet(Checks::mismatch)
                    .detail("StringToSign", Checks.shown(texts.getFirst()));
        }
    }

    private static boolean signs(Authenticator.Key key, byte[] text, String signature) {
        byte[] expected = Hashes.hmac("HmacSHA1", key.secret().getBytes(UTF_8)).doFinal(text);
        return MessageDigest.isEqual(
                Base64.getEncoder().encode(expected), signature.trim().getBytes(UTF_8));
    }
}
