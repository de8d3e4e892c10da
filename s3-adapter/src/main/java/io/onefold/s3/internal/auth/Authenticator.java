package io.onefold.s3.internal.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.UriCoding;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks the signature on a request's head. */
public final class Authenticator {
    private static final Duration MAX_CLOCK_SKEW = Duration.ofMinutes(15);

    /** The secret is part of the name, so that a changed secret never meets a key made from the old one. */
    private record KeyName(String secretKey, String day, String region) {}

    private final Cache<KeyName, byte[]> signingKeys =
            Caffeine.newBuilder().maximumSize(1024).build();
    private final Function<String, Optional<String>> secretKeys;
    private final @Nullable String region;
    private final InstantSource clock;

    /**
     * Makes an authenticator.
     *
     * @param secretKeys gives the secret of an access key
     * @param region the region that requests must be signed for, or null for any
     */
    public Authenticator(Function<String, Optional<String>> secretKeys, @Nullable String region, InstantSource clock) {
        this.secretKeys = secretKeys;
        this.region = region;
        this.clock = clock;
    }

    public Caller authenticate(S3Request request) throws S3Error {
        String authorization = request.sentHeaders().get("authorization");
        Map<String, String> query = request.query();
        boolean presigned = query.containsKey("X-Amz-Algorithm") || query.containsKey(Claim.SIGNATURE_PARAMETER);
        if (authorization != null && presigned) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    "Sign a request in its Authorization header or in its query, not both.");
        }
        if (presigned) {
            return verify(request, Claim.fromQuery(request));
        }
        if (authorization != null && authorization.startsWith(Claim.ALGORITHM + " ")) {
            return verify(request, Claim.fromHeader(request, authorization));
        }
        if (authorization != null || query.containsKey("AWSAccessKeyId")) {
            // Clients look for these very words, and then switch to version 4.
            throw ErrorCode.INVALID_REQUEST.error(
                    "The authorization mechanism you have provided is not supported. Please use AWS4-HMAC-SHA256.");
        }
        return new Caller.Anonymous();
    }

    private Caller verify(S3Request request, Claim claim) throws S3Error {
        Claim.Credential credential = claim.credential();
        checkScope(claim);
        checkTime(claim);
        String secretKey = secretKeys
                .apply(credential.accessKey())
                .orElseThrow(() -> ErrorCode.INVALID_ACCESS_KEY_ID.error("The server does not know this access key."));
        KeyName keyName = new KeyName(secretKey, credential.day(), credential.region());
        byte[] cached = signingKeys.getIfPresent(keyName);
        byte[] signingKey = cached != null ? cached : derive(keyName);
        SignatureChain chain = new SignatureChain(signingKey, claim.timestamp(), credential.scope());
        checkSignature(request, claim, chain);
        if (cached == null) {
            // Only now, so that a stranger cannot fill the cache.
            signingKeys.put(keyName, signingKey);
        }
        if (!request.headers().getOrDefault("x-amz-security-token", "").isEmpty()) {
            throw ErrorCode.INVALID_TOKEN.error("The server issues no session tokens. Unset AWS_SESSION_TOKEN.");
        }
        return new Caller.Signed(credential.accessKey(), chain);
    }

    /** Clients sign the path in its canonical encoding or as they sent it. Both name the same key. */
    private static void checkSignature(S3Request request, Claim claim, SignatureChain chain) throws S3Error {
        String canonicalPath = UriCoding.encodePath(request.path());
        String canonical = CanonicalRequest.of(request, canonicalPath, claim);
        String stringToSign = chain.stringToSign(canonical);
        if (chain.accepts(stringToSign, claim.signature())) {
            return;
        }
        if (!canonicalPath.equals(request.rawPath())
                && chain.accepts(
                        chain.stringToSign(CanonicalRequest.of(request, request.rawPath(), claim)),
                        claim.signature())) {
            return;
        }
        throw ErrorCode.SIGNATURE_DOES_NOT_MATCH
                .error("The signature is not the one that the server calculated. Check the secret key.")
                .detail("StringToSign", stringToSign)
                .detail("CanonicalRequest", canonical);
    }

    private void checkScope(Claim claim) throws S3Error {
        if (!claim.credential().day().equals(claim.timestamp().substring(0, "YYYYMMDD".length()))) {
            throw claim.malformed("The credential's date is not the request's.");
        }
        String claimed = claim.credential().region();
        if (region != null && !region.equals(claimed)) {
            throw claim.malformed("The region '" + claimed + "' is wrong; expecting '" + region + "'.")
                    .detail("Region", region)
                    .header("x-amz-bucket-region", region);
        }
    }

    private void checkTime(Claim claim) throws S3Error {
        Instant now = clock.instant();
        Duration age = Duration.between(claim.time(), now);
        Duration lifetime = claim.lifetime();
        if (lifetime == null) {
            if (age.abs().compareTo(MAX_CLOCK_SKEW) > 0) {
                throw ErrorCode.REQUEST_TIME_TOO_SKEWED
                        .error("The request's time is more than 15 minutes from the server's. Check both clocks.")
                        .detail("RequestTime", claim.timestamp())
                        .detail("ServerTime", Dates.xml(now));
            }
        } else if (age.compareTo(lifetime) > 0) {
            throw ErrorCode.ACCESS_DENIED.error("Request has expired").detail("ServerTime", Dates.xml(now));
        } else if (age.negated().compareTo(MAX_CLOCK_SKEW) > 0) {
            throw ErrorCode.ACCESS_DENIED.error("Request is not valid yet").detail("ServerTime", Dates.xml(now));
        }
    }

    private static byte[] derive(KeyName name) {
        byte[] key = ("AWS4" + name.secretKey()).getBytes(UTF_8);
        for (String step : List.of(name.day(), name.region(), "s3", "aws4_request")) {
            key = Hashes.hmac(key).doFinal(step.getBytes(UTF_8));
        }
        return key;
    }
}
