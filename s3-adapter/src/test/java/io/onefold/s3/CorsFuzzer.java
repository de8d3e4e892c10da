package io.onefold.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.s3.internal.cors.CorsRules;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;

/** A Jazzer target: any XML is a CORS configuration that reads back as it is stored and can be answered from, or an error. */
public final class CorsFuzzer {
    private static final String PREFLIGHT = "OPTIONS /bucket HTTP/1.1\nOrigin: https://a.example\n"
            + "Access-Control-Request-Method: PUT\nAccess-Control-Request-Headers: X-Amz-Date, range";

    private CorsFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws S3Error {
        String stored;
        try {
            stored = CorsRules.parse(input).toXml();
        } catch (S3Error e) {
            Fuzzing.requireClientsFault(e);
            return;
        }
        CorsRules rules = CorsRules.parse(stored.getBytes(UTF_8));
        assertThat(rules.toXml()).isEqualTo(stored);
        S3Request request = Fuzzing.request(PREFLIGHT);
        rules.headersFor(request).forEach(new Response(200)::header);
        try {
            assertThat(rules.preflight(request).status()).isEqualTo(200);
        } catch (S3Error e) {
            assertThat(e.code()).isEqualTo("AccessForbidden");
        }
    }
}
