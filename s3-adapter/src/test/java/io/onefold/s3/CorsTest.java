package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.s3.model.CORSRule;

/** A bucket's CORS rules as the SDK sets them and a browser meets them. */
class CorsTest extends RefusalTestBase {
    private static final String ORIGIN = "https://app.example";
    private static final String ALLOW_ORIGIN = "access-control-allow-origin";
    private static final CORSRule RULE = CORSRule.builder()
            .id("uploads")
            .allowedOrigins("https://*.example")
            .allowedMethods("GET", "PUT", "POST")
            .allowedHeaders("Content-Type", "x-amz-*")
            .exposeHeaders("ETag", "x-amz-request-id")
            .maxAgeSeconds(600)
            .build();

    @BeforeEach
    void setRule() {
        put(RULE);
    }

    @Test
    void rulesAreKeptUntilTheyAreReplacedOrDeleted() throws IOException {
        assertFails("400 InvalidRequest", () -> put(RULE.copy(rule -> rule.allowedMethods("PATCH"))));
        assertThat(s3.getBucketCors(r -> r.bucket(bucket)).corsRules()).containsExactly(RULE);
        assertThat(preflight(ORIGIN, "PUT", "").status()).isEqualTo(200);

        put(RULE.copy(rule -> rule.allowedMethods("GET")));
        assertThat(preflight(ORIGIN, "PUT", "").outcome()).isEqualTo("403 AccessForbidden");

        s3.deleteBucketCors(r -> r.bucket(bucket));
        assertFails("404 NoSuchCORSConfiguration", () -> s3.getBucketCors(r -> r.bucket(bucket)));
        assertThat(preflight(ORIGIN, "GET", "").outcome()).isEqualTo("403 AccessForbidden");
    }

    @Test
    void aPreflightOfAPresignedUrlIsAnswered() throws IOException {
        assertThat(preflight(ORIGIN, "PUT", "content-type,X-Amz-Meta-A").headers())
                .containsEntry(ALLOW_ORIGIN, ORIGIN)
                .containsEntry("access-control-allow-methods", "GET, PUT, POST")
                .containsEntry("access-control-allow-headers", "content-type, x-amz-meta-a")
                .containsEntry("access-control-max-age", "600")
                .containsKey("vary");
    }

    @ParameterizedTest
    @CsvSource({
        "https://app.example.org, PUT, '', 403 AccessForbidden",
        "https://app.example, DELETE, '', 403 AccessForbidden",
        "https://app.example, PUT, 'content-type, range', 403 AccessForbidden",
        "https://app.example, '', '', 400 BadRequest",
        "'', PUT, '', 400 BadRequest"
    })
    void aPreflightThatNoRuleAllowsIsRefused(String origin, String method, String headers, String outcome)
            throws IOException {
        RawConnection.Reply reply = preflight(origin, method, headers);
        assertThat(reply.outcome()).isEqualTo(outcome);
        assertThat(reply.headers()).doesNotContainKey(ALLOW_ORIGIN);
    }

    @Test
    void aPageCanReadErrorsTooButTheRulesGrantNothing() throws IOException {
        server.put(bucket, "large", "x".repeat(1 << 20));
        Map<String, String> outcomes = Map.of(
                raw("GET", "/k").whole(),
                "200",
                raw("GET", "/large").whole(),
                "200",
                raw("GET", "/missing").whole(),
                "404 NoSuchKey",
                raw("GET", "/k").secretKey("wrong").whole(),
                "403 SignatureDoesNotMatch",
                "GET /" + bucket + "/k HTTP/1.1\r\n\r\n",
                "403 AccessDenied",
                new HtmlForm().file("f", "").postTo("/" + bucket),
                "400 InvalidArgument");
        for (Map.Entry<String, String> request : outcomes.entrySet()) {
            RawConnection.Reply reply =
                    server.send(request.getKey().replaceFirst("\r\n", "\r\nOrigin: " + ORIGIN + "\r\n"));
            assertThat(reply.outcome()).isEqualTo(request.getValue());
            assertThat(reply.headers())
                    .containsEntry(ALLOW_ORIGIN, ORIGIN)
                    .containsEntry("access-control-expose-headers", "ETag, x-amz-request-id");
        }
        assertThat(server.send(raw("GET", "/k").header("origin", "https://other.test"))
                        .headers())
                .doesNotContainKey(ALLOW_ORIGIN)
                .containsKey("vary");
    }

    private void put(CORSRule rule) {
        s3.putBucketCors(r -> r.bucket(bucket).corsConfiguration(rules -> rules.corsRules(rule)));
    }

    private RawConnection.Reply preflight(String origin, String method, String headers) throws IOException {
        return server.send("OPTIONS /" + bucket + "/k?" + SignatureV2Test.presigned("PUT\n\n\n", "/" + bucket + "/k")
                + " HTTP/1.1\r\nOrigin: " + origin + "\r\nAccess-Control-Request-Method: " + method
                + "\r\nAccess-Control-Request-Headers: " + headers + "\r\n\r\n");
    }
}
