package io.onefold.s3.internal.auth;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Who sent a request, and how that was proved. The values are those that bucket policies compare. */
public sealed interface Caller {

    /** The user's name, or an empty string for nobody. */
    String user();

    /** "AWS4-HMAC-SHA256", or "AWS" for version 2. */
    @Nullable
    String signatureVersion();

    /** "REST-HEADER", "REST-QUERY-STRING" or "POST". */
    @Nullable
    String authType();

    /** When the client says it signed. A URL or form of version 2 does not say. */
    @Nullable
    Instant signedAt();

    /** The request carries no signature. */
    record Anonymous() implements Caller {
        @Override
        public String user() {
            return "";
        }

        @Override
        public @Nullable String signatureVersion() {
            return null;
        }

        @Override
        public @Nullable String authType() {
            return null;
        }

        @Override
        public @Nullable Instant signedAt() {
            return null;
        }
    }

    /**
     * The request is signed with a key of this user.
     *
     * @param chain checks the signatures in the body; null where there can be none
     */
    record Signed(
            String accessKey,
            Authenticator.Key key,
            String signatureVersion,
            String authType,
            @Nullable Instant signedAt,
            @Nullable SignatureChain chain)
            implements Caller {
        static final String IN_HEADER = "REST-HEADER";
        static final String IN_QUERY = "REST-QUERY-STRING";
        static final String IN_FORM = "POST";

        @Override
        public String user() {
            return key.user();
        }
    }
}
