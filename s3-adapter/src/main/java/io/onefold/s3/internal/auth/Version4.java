package io.onefold.s3.internal.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.UriCoding;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** AWS Signature Version 4. */
final class Version4 {
    /** The secret is part of the name, so that a changed secret never meets a key made from the old one. */
    private record KeyName(Authenticator.Key key, String day, String region) {}

    private interface Proof {
        void check(SignatureChain chain) throws S3Error;
    }

    private final Cache<KeyName, byte[]> signingKeys =
            Caffeine.newBuilder().maximumSize(1024).build();
    private final Authenticator.Keys keys;
    private final @Nullable String region;
    private final InstantSource clock;

    Version4(Authenticator.Keys keys, @Nullable String region, InstantSource clock) {
        this.keys = keys;
        this.region = region;
        this.clock = clock;
    }

    Caller verify(S3Request request, Claim claim) throws IOException {
        checkScope(claim.credential(), claim.timestamp(), claim::malformed);
        checkTime(claim);
        Authenticator.Key key = Checks.key(keys, claim.credential().accessKey());
        SignatureChain chain =
                prove(key, claim.credential(), claim.timestamp(), start -> checkSignature(request, claim, start));
        String place = claim.lifetime() == null ? Caller.Signed.IN_HEADER : Caller.Signed.IN_QUERY;
        return new Caller.Signed(claim.credential().accessKey(), key, Claim.ALGORITHM, place, claim.time(), chain);
    }

    Caller verifyForm(Map<String, String> form) throws IOException {
        ErrorCode malformed = ErrorCode.INVALID_ARGUMENT;
        if (!Checks.field(form, "X-Amz-Algorithm").equals(Claim.ALGORITHM)) {
            throw malformed.error("X-Amz-Algorithm must be " + Claim.ALGORITHM + ".");
        }
        Claim.Credential credential = Claim.Credential.parse(Checks.field(form, "X-Amz-Credential"), malformed);
        String timestamp = Checks.field(form, "X-Amz-Date");
        Instant time = Dates.parseSignature(timestamp)
                .orElseThrow(() -> malformed.error("X-Amz-Date must read YYYYMMDDTHHMMSSZ."));
        String policy = Checks.field(form, "Policy");
        String signature = Checks.field(form, "X-Amz-Signature");
        checkScope(credential, timestamp, malformed::error);
        Authenticator.Key key = Checks.key(keys, credential.accessKey());
        prove(key, credential, timestamp, chain -> {
            if (!chain.accepts(policy, signature)) {
                throw Checks.mismatch();
            }
        });
        return new Caller.Signed(credential.accessKey(), key, Claim.ALGORITHM, Caller.Signed.IN_FORM, time, null);
    }

    private SignatureChain prove(Authenticator.Key key, Claim.Credential credential, String timestamp, Proof proof)
            throws S3Error {
        KeyName keyName = new KeyName(key, credential.day(), credential.region());
        byte[] cached = signingKeys.getIfPresent(keyName);
        byte[] signingKey = cached != null ? cached : derive(keyName);
        SignatureChain chain = new SignatureChain(signingKey, timestamp, credential.scope());
        proof.check(chain);
        if (cached == null) {
            // Only now, so that a stranger cannot fill the cache.
            signingKeys.put(keyName, signingKey);
        }
        return chain;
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
        throw Checks.mismatch()
                .detail("StringToSign", stringToSign)
                .detail("CanonicalRequest", Checks.shown(canonical));
    }

    private void checkScope(Claim.Credential credential, String timestamp, Function<String, S3Error> malformed)
            throws S3Error {
        if (!credential.day().equals(timestamp.substring(0, "YYYYMMDD".length()))) {
            throw malformed.apply("The credential's date is not the request's.");
        }
        if (region != null && !region.equals(credential.region())) {
            throw malformed
                    .apply("The region '" + credential.region() + "' is wrong; expecting '" + region + "'.")
                    .detail("Region", region)
                    .header("x-amz-bucket-region", region);
        }
    }

    private void checkTime(Claim claim) throws S3Error {
        Instant now = clock.instant();
        Duration age = Duration.between(claim.time(), now);
        Duration lifetime = claim.lifetime();
        if (lifetime == null) {
            Checks.requireRecent(claim.time(), now);
        } else if (age.compareTo(lifetime) > 0) {
            throw Checks.expired(now);
        } else if (age.negated().compareTo(Checks.MAX_CLOCK_SKEW) > 0) {
            throw ErrorCode.ACCESS_DENIED.error("Request is not valid yet").detail("ServerTime", Dates.xml(now));
        }
    }

    private static byte[] derive(KeyName name) {
        byte[] key = ("AWS4" + name.key().secret()).getBytes(UTF_8);
        for (String step : List.of(name.day(), name.region(), "s3", "aws4_request")) {
            key = Hashes.hmac(key).doFinal(step.getBytes(UTF_8));
        }
        return key;
    }
}
