package io.onefold.s3.internal.cors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CorsRulesTest {
    private static final String GET = "<AllowedMethod>GET</AllowedMethod>";
    private static final String ANY = "<AllowedOrigin>*</AllowedOrigin>";

    @ParameterizedTest
    @CsvSource({
        "https://a.example, https://a.example, https://a.example",
        "https://a.example, https://a.example.org, ",
        "https://*.example, https://a.b.example, https://a.b.example",
        "https://*.example, https://example, ",
        "ab*ba, aba, ",
        "ab*ba, abba, abba",
        "*, null, *"
    })
    void anOriginIsMatchedWhole(String pattern, String origin, String allowed) throws S3Error {
        CorsRules rules = parse(rule(GET + "<AllowedOrigin>\n  " + pattern + "\n</AllowedOrigin>"));
        Map<String, String> headers = rules.headersFor(request(HttpMethod.GET, origin));
        assertThat(headers.get("Access-Control-Allow-Origin")).isEqualTo(allowed);
        assertThat(headers.containsKey("Access-Control-Allow-Credentials")).isEqualTo(origin.equals(allowed));
        assertThat(headers).containsKey("Vary");
        assertThat(rules.headersFor(request(HttpMethod.PUT, origin))).containsOnlyKeys("Vary");
    }

    static Stream<Arguments> badRules() {
        return Stream.of(
                Arguments.of("", "MalformedXML"),
                Arguments.of(rule(GET), "MalformedXML"),
                Arguments.of(rule(ANY), "MalformedXML"),
                Arguments.of(rule(GET + ANY).repeat(101), "MalformedXML"),
                Arguments.of(rule(GET + ANY + "<AllowedHeaders>*</AllowedHeaders>"), "MalformedXML"),
                Arguments.of(rule(GET + ANY + "<MaxAgeSeconds>-1</MaxAgeSeconds>"), "MalformedXML"),
                Arguments.of(rule(GET + ANY + "<ID>" + "i".repeat(256) + "</ID>"), "InvalidArgument"),
                Arguments.of(rule(ANY + "<AllowedMethod>OPTIONS</AllowedMethod>"), "InvalidRequest"),
                Arguments.of(rule(GET + "<AllowedOrigin>*.*</AllowedOrigin>"), "InvalidRequest"),
                Arguments.of(rule(GET + ANY + "<ExposeHeader>*</ExposeHeader>"), "InvalidRequest"),
                Arguments.of(rule(GET + ANY + "<ExposeHeader>a\nSet-Cookie: b</ExposeHeader>"), "InvalidRequest"),
                Arguments.of(rule(GET + ANY.repeat(2100)), "MaxMessageLengthExceeded"),
                Arguments.of(
                        rule(GET + "<AllowedOrigin>" + "\"".repeat(20_000) + "</AllowedOrigin>"),
                        "MaxMessageLengthExceeded"));
    }

    @ParameterizedTest(name = "[{index}] {1}")
    @MethodSource("badRules")
    void aBadConfigurationIsRefused(String rules, String code) {
        assertThatThrownBy(() -> parse(rules)).hasMessageStartingWith(code + ":");
    }

    @Test
    void withoutRulesNothingIsAdded() throws S3Error {
        assertThat(CorsRules.NONE.headersFor(request(HttpMethod.GET, "https://a.example")))
                .isEmpty();
    }

    private static String rule(String content) {
        return "<CORSRule>" + content + "</CORSRule>";
    }

    /** Goes through the stored form too. */
    private static CorsRules parse(String rules) throws S3Error {
        CorsRules sent = CorsRules.parse(("<CORSConfiguration>" + rules + "</CORSConfiguration>").getBytes(UTF_8));
        return assertDoesNotThrow(() -> CorsRules.parse(sent.toXml().getBytes(UTF_8)));
    }

    private static S3Request request(HttpMethod method, String origin) throws S3Error {
        HttpRequest head = new DefaultHttpRequest(HttpVersion.HTTP_1_1, method, "/bucket/key");
        head.headers().set("Origin", origin);
        return new S3Request(head);
    }
}
