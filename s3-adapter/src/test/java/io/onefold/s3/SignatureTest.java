package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.time.Duration;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3Configuration;
import software.amazon.awssdk.services.s3.presigner.S3Presigner;

class SignatureTest extends RefusalTestBase {
    @Test
    void wrongKeysAreRefused() throws IOException {
        assertRefused("403 SignatureDoesNotMatch", put().secretKey("wrong"));
        assertRefused("403 InvalidAccessKeyId", put().whole().replace(TestServer.ACCESS_KEY, "stranger"));
        assertRefused("400 InvalidToken", put().header("x-amz-security-token", "token"));
    }

    @Test
    void theSdkGetsTheErrorThoughItsBodyIsLarge() throws IOException {
        StaticCredentialsProvider wrong =
                StaticCredentialsProvider.create(AwsBasicCredentials.create(TestServer.ACCESS_KEY, "wrong"));
        try (S3Client client = server.client().credentialsProvider(wrong).build()) {
            assertFails(
                    "403 SignatureDoesNotMatch",
                    () -> client.putObject(r -> r.bucket(bucket).key("k"), RequestBody.fromBytes(new byte[8 << 20])));
        }
        assertUnchanged();
    }

    @ParameterizedTest
    @CsvSource({
        "GET, /k",
        "PUT, /k",
        "DELETE, /k",
        "GET, /missing",
        "GET, ''",
        "DELETE, ''",
        "POST, /k?uploads",
        "GET, ?acl"
    })
    void aRequestWithNoSignatureIsDenied(String method, String afterBucket) throws IOException {
        assertRefused("403 AccessDenied", raw(method, afterBucket).whole().replaceFirst("Authorization: .*\r\n", ""));
    }

    @Test
    void nothingSignedCanBeChangedOrAddedTo() throws IOException {
        String signed = put().header("x-amz-meta-a", "one").whole();
        assertRefused("403 SignatureDoesNotMatch", signed.replace("PUT /", "DELETE /"));
        assertRefused("403 SignatureDoesNotMatch", signed.replace("/k HTTP", "/other HTTP"));
        assertRefused("403 SignatureDoesNotMatch", signed.replace("/k HTTP", "/k?x-id=PutObject HTTP"));
        assertRefused("403 SignatureDoesNotMatch", signed.replace(": one", ": two"));
        assertRefused("400 XAmzContentSHA256Mismatch", signed.replace("later", "other"));
        assertRefused("403 AccessDenied", put().unsignedHeader("x-amz-meta-b", "two"));
        assertRefused("403 AccessDenied", put().without("host"));
    }

    @ParameterizedTest
    @CsvSource({"HTTP/1.1", "HTTP/1.0"})
    void aSignedLengthCannotBeExceededInHttpChunks(String version) throws IOException {
        String head = put().header("x-amz-content-sha256", "UNSIGNED-PAYLOAD")
                .unsignedHeader("Transfer-Encoding", "chunked")
                .head()
                .replace("HTTP/1.1", version);
        assertRefused("400 BadRequest", head + RawRequest.httpChunked("much longer than was signed"));
    }

    @Test
    void aMalformedOrStaleSignatureSaysSo() throws IOException {
        assertRefused("403 RequestTimeTooSkewed", put().header("x-amz-date", "20200101T000000Z"));
        assertRefused("400 AuthorizationHeaderMalformed", put().whole().replace("/s3/", "/ec2/"));
        assertRefused("400 AuthorizationHeaderMalformed", put().whole().replaceFirst(",Signature=\\w+", ""));
        assertRefused("400 InvalidArgument", put().whole().replaceFirst("AWS4-HMAC-SHA256 .*", "Bearer c2lnbg=="));
        assertRefused("400 InvalidRequest", put().without("x-amz-content-sha256"));
        assertRefused("400 InvalidArgument", put().header("x-amz-content-sha256", "short"));
    }

    @Test
    void anyRegionAndHarmlessHeadersAreAccepted() throws IOException {
        try (S3Client client = server.client().region(Region.EU_CENTRAL_1).build()) {
            assertThat(client.getObjectAsBytes(r -> r.bucket(bucket).key("k")).asUtf8String())
                    .isEqualTo(EARLIER);
        }
        RawRequest request = put().header("x-amz-novelty", "a   b")
                .header("x-amz-acl", "private")
                .unsignedHeader("Via", "proxy");
        assertThat(server.send(request).status()).isEqualTo(200);
    }

    @Test
    void aPresignedUrlDoesWhatItWasMadeForAndNoMore() throws IOException {
        String key = "a b+\u00e9/../c";
        try (S3Presigner presigner = S3Presigner.builder()
                .endpointOverride(server.endpoint())
                .region(Region.US_EAST_1)
                .credentialsProvider(TestServer.KEYS)
                .serviceConfiguration(
                        S3Configuration.builder().pathStyleAccessEnabled(true).build())
                .build()) {
            Duration hour = Duration.ofHours(1);
            URL put = presigner
                    .presignPutObject(p -> p.signatureDuration(hour)
                            .putObjectRequest(r -> r.bucket(bucket).key(key)))
                    .url();
            URL get = presigner
                    .presignGetObject(p -> p.signatureDuration(hour)
                            .getObjectRequest(r -> r.bucket(bucket).key(key).responseContentType("a/b; c=d")))
                    .url();

            assertRefused("403 SignatureDoesNotMatch", fetch("PUT", get, "", "later"));
            assertRefused(
                    "403 SignatureDoesNotMatch",
                    fetch("PUT", put, "", "later").replace("Expires=3600", "Expires=7200"));
            assertRefused(
                    "400 AuthorizationQueryParametersError",
                    fetch("PUT", put, "", "later").replace("Expires=3600", "Expires=604801"));
            assertRefused("403 AccessDenied", fetch("PUT", put, "x-amz-copy-source: " + bucket + "/k\r\n", ""));

            assertThat(server.send(fetch("PUT", put, "", "later")).status()).isEqualTo(200);
            RawConnection.Reply reply = server.send(fetch("GET", get, "", ""));
            assertThat(reply.body()).isEqualTo("later").isEqualTo(server.stored(bucket, key));
            assertThat(reply.headers()).containsEntry("content-type", "a/b; c=d");

            Function<String, URL> withChecksum = crc -> presigner
                    .presignPutObject(p -> p.signatureDuration(hour)
                            .putObjectRequest(r -> r.bucket(bucket)
                                    .key(key)
                                    .overrideConfiguration(o -> o.putRawQueryParameter("x-amz-checksum-crc32", crc)
                                            .putRawQueryParameter("x-amz-sdk-checksum-algorithm", "CRC32"))))
                    .url();
            assertThat(server.send(fetch("PUT", withChecksum.apply("AAAAAQ=="), "", "wrong"))
                            .outcome())
                    .isEqualTo("400 BadDigest");
            assertThat(server.send(fetch("PUT", withChecksum.apply("AAAAAA=="), "", "from JavaScript"))
                            .status())
                    .isEqualTo(200);
        }
    }

    private RawRequest put() {
        return raw("PUT", "/k").body("later");
    }

    private static String fetch(String method, URL url, String headerLines, String body) {
        return method + " " + url.getFile() + " HTTP/1.1\r\nHost: " + url.getAuthority() + "\r\n" + headerLines
                + "Content-Length: " + body.length() + "\r\n\r\n" + body;
    }
}
