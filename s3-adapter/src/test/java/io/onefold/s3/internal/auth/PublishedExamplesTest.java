package io.onefold.s3.internal.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import io.onefold.s3.internal.body.Payload;
import io.onefold.s3.internal.wire.S3Request;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The worked examples of Signature Version 4 in Amazon's S3 API reference, with the signatures printed there. */
class PublishedExamplesTest {
    private static final String ACCESS_KEY = "AKIAIOSFODNN7EXAMPLE";
    private static final String SECRET_KEY = "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY";
    private static final Instant THEN = Instant.parse("2013-05-24T00:00:00Z");
    private static final String PLAIN_HEADERS = "host;x-amz-content-sha256;x-amz-date";
    private static final String PRESIGNED = "/test.txt?X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Credential=" + ACCESS_KEY
            + "%2F20130524%2Fus-east-1%2Fs3%2Faws4_request&X-Amz-Date=20130524T000000Z&X-Amz-Expires=86400"
            + "&X-Amz-SignedHeaders=host&X-Amz-Signature=aeeed9bbccd4d02ee5c0109b86d86835f995330da4c265957d157751f604d404";

    @Test
    void getObjectWithARange() throws IOException {
        HttpRequest request = signed(
                HttpMethod.GET,
                "/test.txt",
                "host;range;x-amz-content-sha256;x-amz-date",
                "f0e8bdb87c964420e857bd35b5d6ed310bd44f0170aba48dd91039c6036bdb41");
        request.headers().set("Range", "bytes=0-9");
        assertThat(authenticate(request, THEN)).isInstanceOf(Caller.Signed.class);

        request.headers().set("Range", "bytes=0-10");
        assertRefused(request, THEN, "SignatureDoesNotMatch");
    }

    @Test
    void putObject() throws IOException {
        HttpRequest request = signed(
                HttpMethod.PUT,
                "/test$file.text",
                "date;" + PLAIN_HEADERS + ";x-amz-storage-class",
                "98ad721746da40c64f1a55b78f14c238d841ea1380cd77a1b5971af0ece108bd");
        request.headers()
                .set("Date", "Fri, 24 May 2013 00:00:00 GMT")
                .set("x-amz-storage-class", "REDUCED_REDUNDANCY")
                .set("x-amz-content-sha256", "44ce7dd67c959e0d3524ffac1771dfbba87d2b6b4b4e99e42034a8b803f8b072");
        assertThat(decode(request, "Welcome to Amazon S3.")).isEqualTo("Welcome to Amazon S3.");
    }

    @ParameterizedTest
    @CsvSource({
        "/?lifecycle, fea454ca298b7da1c68078a5d1bdbfbbe0d65c699e0f91ac7a200a0136783543",
        "/?max-keys=2&prefix=J, 34b48302e7b5fa45bde8084f4b7868a86f0a534bc59db6670ed5711ef69dc6f7"
    })
    void queriesWithinTheAllowedClockSkew(String target, String signature) throws IOException {
        HttpRequest request = signed(HttpMethod.GET, target, PLAIN_HEADERS, signature);
        assertThat(authenticate(request, THEN.plusSeconds(900))).isInstanceOf(Caller.Signed.class);
        assertThat(authenticate(request, THEN.minusSeconds(900))).isInstanceOf(Caller.Signed.class);
        assertRefused(request, THEN.plusSeconds(901), "RequestTimeTooSkewed");
        assertRefused(request, THEN.minusSeconds(901), "RequestTimeTooSkewed");
    }

    @Test
    void aPresignedUrlWorksForItsLifetimeOnly() throws IOException {
        assertThat(authenticate(plain(HttpMethod.GET, PRESIGNED), THEN.plusSeconds(86_400)))
                .isInstanceOf(Caller.Signed.class);
        assertRefused(plain(HttpMethod.GET, PRESIGNED), THEN.plusSeconds(86_401), "AccessDenied");
        assertRefused(plain(HttpMethod.GET, PRESIGNED), THEN.minusSeconds(901), "AccessDenied");
        assertRefused(plain(HttpMethod.DELETE, PRESIGNED), THEN, "SignatureDoesNotMatch");
        assertRefused(plain(HttpMethod.GET, PRESIGNED + "&acl"), THEN, "SignatureDoesNotMatch");
        assertRefused(plain(HttpMethod.GET, PRESIGNED.replace("86400", "86401")), THEN, "SignatureDoesNotMatch");
        assertRefused(
                plain(HttpMethod.GET, PRESIGNED.replace("86400", "604801")), THEN, "AuthorizationQueryParametersError");
        assertRefused(plain(HttpMethod.GET, PRESIGNED.replace("AKIA", "AKIB")), THEN, "InvalidAccessKeyId");
    }

    @Test
    void signedChunks() throws IOException {
        HttpRequest request = chunked(
                "content-encoding;content-length;",
                "",
                "4f232c4386841ef735655705268965c44a0e4690baa4adea153f7db9fa80a0a9");
        request.headers()
                .set("Content-Length", "66824")
                .set("x-amz-content-sha256", "STREAMING-AWS4-HMAC-SHA256-PAYLOAD");
        String body = chunks(
                "ad80c730a21e5b8d04586a2213dd63b9a0e99e0e2307b0ade35a65485a288648",
                "0055627c9e194cb4542bae2aa5492e3c1575bbb81b612b7d234b86a503ef5497",
                "b6c6ea8a5354eaf15b3cb7646744f4275b71ea724fed81ceb9323e279d449df9");
        assertThat(decode(request, body + "\r\n")).isEqualTo("a".repeat(66_560));
    }

    @Test
    void signedChunksWithATrailer() throws IOException {
        HttpRequest request = chunked(
                "content-encoding;",
                ";x-amz-trailer",
                "106e2a8a18243abcf37539882f36619c00e2dfc72633413f02d3b74544bfeb8e");
        request.headers()
                .set("x-amz-trailer", "x-amz-checksum-crc32c")
                .set("x-amz-content-sha256", "STREAMING-AWS4-HMAC-SHA256-PAYLOAD-TRAILER");
        String body = chunks(
                        "b474d8862b1487a5145d686f57f013e54db672cee1c953b3010fb58501ef5aa2",
                        "1c1344b170168f8e65b41376b44b20fe354e373826ccbbe2c1d40a8cae51e5c7",
                        "2ca2aba2005185cf7159c6277faf83795951dd77a3a99e6e65d5c9f85863f992")
                + "x-amz-checksum-crc32c:sOO8/Q==\r\n"
                + "x-amz-trailer-signature:d81f82fc3505edab99d459891051a732e8730629a2e4a59689829ca17fe2e435\r\n\r\n";
        assertThat(decode(request, body)).isEqualTo("a".repeat(66_560));
    }

    private static String chunks(String first, String second, String last) {
        return "10000;chunk-signature=" + first + "\r\n" + "a".repeat(65_536) + "\r\n400;chunk-signature=" + second
                + "\r\n" + "a".repeat(1024) + "\r\n0;chunk-signature=" + last + "\r\n";
    }

    private static HttpRequest chunked(String namesBefore, String namesAfter, String signature) {
        HttpRequest request = signed(
                HttpMethod.PUT,
                "/examplebucket/chunkObject.txt",
                namesBefore + PLAIN_HEADERS + ";x-amz-decoded-content-length;x-amz-storage-class" + namesAfter,
                signature);
        request.headers()
                .set("Host", "s3.amazonaws.com")
                .set("Content-Encoding", "aws-chunked")
                .set("x-amz-storage-class", "REDUCED_REDUNDANCY")
                .set("x-amz-decoded-content-length", "66560");
        return request;
    }

    private static HttpRequest plain(HttpMethod method, String target) {
        HttpRequest request = new DefaultHttpRequest(HttpVersion.HTTP_1_1, method, target);
        request.headers().set("Host", "examplebucket.s3.amazonaws.com");
        return request;
    }

    private static HttpRequest signed(HttpMethod method, String target, String names, String signature) {
        HttpRequest request = plain(method, target);
        request.headers()
                .set("x-amz-date", "20130524T000000Z")
                .set("x-amz-content-sha256", Hashes.EMPTY_SHA256)
                .set(
                        "Authorization",
                        "AWS4-HMAC-SHA256 Credential=" + ACCESS_KEY
                                + "/20130524/us-east-1/s3/aws4_request,SignedHeaders=" + names + ",Signature="
                                + signature);
        return request;
    }

    private static Caller authenticate(HttpRequest request, Instant now) throws IOException {
        return new Authenticator(
                        key -> Optional.of(new Authenticator.Key("example", SECRET_KEY))
                                .filter(secret -> key.equals(ACCESS_KEY)),
                        "us-east-1",
                        InstantSource.fixed(now))
                .authenticate(new S3Request(request));
    }

    private static String decode(HttpRequest request, String body) throws IOException {
        InputStream sent = new ByteArrayInputStream(body.getBytes(UTF_8));
        return new String(
                new Payload(new S3Request(request), authenticate(request, THEN), sent, body.length()).readAllBytes(),
                UTF_8);
    }

    private static void assertRefused(HttpRequest request, Instant now, String code) {
        assertThatThrownBy(() -> authenticate(request, now)).hasMessageStartingWith(code + ":");
    }
}
