package io.onefold.s3.internal.auth;

import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks the signature on a request's head, or in a browser's form. */
public final class Authenticator {
    private static final String TOKEN = "x-amz-security-token";
    private static final List<String> VERSION_4_FIELDS =
            List.of("x-amz-algorithm", "x-amz-credential", "x-amz-signature");

    /** The server's keys. It is asked for every request, so a key stops working as soon as it is revoked. */
    public interface Keys {
        Optional<Key> find(String accessKey) throws IOException;
    }

    /** The secret of an access key, and whose it is. */
    public record Key(String user, String secret) {
        @Override
        public String toString() {
            return "a key of " + user;
        }
    }

    private final Keys keys;
    private final Version2 version2;
    private final Version4 version4;

    /**
     * Makes an authenticator.
     *
     * @param region the region that requests must be signed for, or null for any
     */
    public Authenticator(Keys keys, @Nullable String region, InstantSource clock) {
        this.keys = keys;
        this.version2 = new Version2(keys, clock);
        this.version4 = new Version4(keys, region, clock);
    }

    public Caller authenticate(S3Request request) throws IOException {
        String authorization = request.sentHeaders().getOrDefault("authorization", "");
        Map<String, String> query = request.sentQuery();
        boolean inHeader = !authorization.isEmpty();
        boolean presigned4 = query.containsKey("X-Amz-Algorithm") || query.containsKey(Claim.SIGNATURE_PARAMETER);
        boolean presigned2 = query.containsKey("AWSAccessKeyId") || query.containsKey("Signature");
        if ((inHeader && (presigned4 || presigned2)) || (presigned4 && presigned2)) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    "Sign a request once: in its Authorization header or in its query, and with one version.");
        }
        Caller caller;
        if (presigned4) {
            caller = version4.verify(request, Claim.fromQuery(request));
        } else if (presigned2) {
            caller = version2.verifyQuery(request);
        } else if (authorization.startsWith(Claim.ALGORITHM + " ")) {
            caller = version4.verify(request, Claim.fromHeader(request, authorization));
        } else if (authorization.startsWith(Version2.SCHEME + " ")) {
            caller = version2.verifyHeader(request, authorization);
        } else if (inHeader) {
            throw ErrorCode.INVALID_ARGUMENT.error("The Authorization header must start with AWS4-HMAC-SHA256 or AWS.");
        } else {
            return new Caller.Anonymous();
        }
        refuseToken(request.headers());
        return caller;
    }

    /** Checks that a form's policy is signed, given its fields by lower-case name. What it says is not looked at. */
    public Caller authenticateForm(Map<String, String> fields) throws IOException {
        Caller caller;
        if (VERSION_4_FIELDS.stream().anyMatch(fields::containsKey)) {
            caller = version4.verifyForm(fields);
        } else if (fields.containsKey("awsaccesskeyid") || fields.containsKey("signature")) {
            caller = version2.verifyForm(fields);
        } else {
            return new Caller.Anonymous();
        }
        refuseToken(fields);
        return caller;
    }

    /** Checks that the key which a caller has proved is still in force. */
    public void requireUnrevoked(Caller caller) throws IOException {
        if (caller instanceof Caller.Signed signed
                && !keys.find(signed.accessKey()).equals(Optional.of(signed.key()))) {
            throw ErrorCode.INVALID_ACCESS_KEY_ID.error("The access key was revoked while the request was arriving.");
        }
    }

    private static void refuseToken(Map<String, String> headers) throws S3Error {
        if (!headers.getOrDefault(TOKEN, "").isEmpty()) {
            throw ErrorCode.INVALID_TOKEN.error("The server issues no session tokens. Unset AWS_SESSION_TOKEN.");
        }
    }
}
