package io.onefold.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.s3.internal.auth.Caller;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A Jazzer target: any head is authenticated or gets an error. The inputs that it starts from sign one call in each
 * way, so whatever passes as signed must still be that call.
 */
public final class SignatureFuzzer {
    private static final Set<String> OF_SIGNATURES = Set.of(
            "x-amz-algorithm",
            "x-amz-credential",
            "x-amz-date",
            "x-amz-expires",
            "x-amz-signedheaders",
            "x-amz-signature",
            "x-amz-content-sha256");
    private static final Pattern HARMLESS_PARAMETER =
            Pattern.compile("(?is)x-.*|max-.*|.*marker|prefix|delimiter|start-after|.*-(token|type|owner|region)");

    private SignatureFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        boolean unused = isSigned(input);
    }

    static boolean isSigned(byte[] input) throws IOException {
        try {
            S3Request request = Fuzzing.request(new String(input, ISO_8859_1));
            if (Fuzzing.AUTHENTICATOR.authenticate(request) instanceof Caller.Anonymous) {
                return false;
            }
            Map<String, String> headers = new HashMap<>(request.headers());
            headers.keySet().removeIf(name -> !name.startsWith("x-amz-") || OF_SIGNATURES.contains(name));
            Map<String, String> query = new HashMap<>(request.query());
            query.keySet().removeIf(name -> HARMLESS_PARAMETER.matcher(name).matches());
            assertThat(List.of(request.method(), request.bucket(), request.key(), query, headers))
                    .isEqualTo(List.of(
                            "PUT",
                            "bucket",
                            "a b/c",
                            Map.of("partNumber", "1", "uploadId", "u"),
                            Map.of("x-amz-meta-a", "1", "x-amz-meta-b", "2")));
            return true;
        } catch (S3Error e) {
            Fuzzing.requireClientsFault(e);
            return false;
        }
    }
}
