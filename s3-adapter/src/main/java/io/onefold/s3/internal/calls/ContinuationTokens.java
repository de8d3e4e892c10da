package io.onefold.s3.internal.calls;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import java.util.Base64;

/** A token holds the last name on a page, so it needs no state on the server and never expires. */
final class ContinuationTokens {
    /** Marks this layout. It also keeps most stray text from passing for a token. */
    private static final String MARK = "1:";

    private ContinuationTokens() {}

    static String encode(String last) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString((MARK + last).getBytes(UTF_8));
    }

    /** The name to start after. An empty token means the beginning. */
    static String decode(String token) throws S3Error {
        if (token.isEmpty()) {
            return "";
        }
        String text;
        try {
            text = new String(Base64.getUrlDecoder().decode(token), UTF_8);
        } catch (IllegalArgumentException e) {
            text = "";
        }
        if (!text.startsWith(MARK)) {
            throw ErrorCode.INVALID_ARGUMENT.error("The continuation token is not one that the server gave.");
        }
        return text.substring(MARK.length());
    }
}
