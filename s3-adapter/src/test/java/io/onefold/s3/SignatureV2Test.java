package io.onefold.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URLEncoder;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SignatureV2Test extends RefusalTestBase {
    private static final String EXPIRES = "9999999999";

    /** The query that signs the text before and after the time. */
    static String presigned(String before, String after) {
        return "AWSAccessKeyId=" + TestServer.ACCESS_KEY + "&Expires=" + EXPIRES + "&Signature="
                + URLEncoder.encode(RawRequest.signatureV2(before + EXPIRES + "\n" + after), UTF_8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Z", "+02:00", "-09:30"})
    void aScriptSignsWithTheDateOfItsOwnZone(String zone) throws IOException {
        String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(OffsetDateTime.now(ZoneOffset.of(zone)));
        String put = request(
                "PUT",
                "/a%20b",
                "Content-Type: a/b\r\nDate: " + date + "\r\nX-Amz-Meta-A: 1  2\r\n"
                        + authorization("PUT\n\na/b\n" + date + "\nx-amz-meta-a:1  2\n/" + bucket + "/a%20b"));
        assertRefused("403 SignatureDoesNotMatch", put.replace("a/b", "a/c"));
        assertRefused("403 SignatureDoesNotMatch", put.replace("Date:", "x-amz-meta-b: 2\r\nDate:"));
        assertRefused("403 InvalidAccessKeyId", put.replace(TestServer.ACCESS_KEY, "stranger"));
        assertThat(server.send(put).status()).isEqualTo(200);
        assertThat(s3.headObject(r -> r.bucket(bucket).key("a b")).metadata()).containsEntry("a", "1  2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/"})
    void aBucketIsSignedWithOrWithoutItsSlash(String slash) throws IOException {
        String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(OffsetDateTime.now(ZoneOffset.UTC));
        String headers = "Date: ignored\r\nx-amz-date: " + date + "\r\n"
                + authorization("GET\n\n\n\nx-amz-date:" + date + "\n/" + bucket + slash + "?versions");
        assertThat(server.send(request("GET", "?prefix=k&versions", headers)).body())
                .contains("<Key>k</Key>");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Tue, 07 Jul 2010 21:53:04 GMT | 403 RequestTimeTooSkewed
            Tue, 07 Jul 1950 21:53:04 GMT | 403 AccessDenied
            yesterday | 403 AccessDenied
            """)
    void aBadDateIsRefused(String date, String outcome) throws IOException {
        assertRefused(
                outcome,
                request(
                        "PUT",
                        "/k",
                        "Date: " + date + "\r\n" + authorization("PUT\n\n\n" + date + "\n/" + bucket + "/k")));
    }

    @Test
    void aUrlCarriesHeadersAsBoto3WritesThem() throws IOException {
        String query = presigned("PUT\n\na/b\n", "x-amz-meta-a:\u00e9\n/" + bucket + "/k")
                + "&content-type=a%2Fb&x-amz-meta-a=%C3%A9";
        assertThat(server.send(request("PUT", "/k?" + query, "Content-Type: a/b\r\n"))
                        .status())
                .isEqualTo(200);
        assertThat(server.send(raw("GET", "/k")).headers())
                .containsEntry("content-type", "a/b")
                .containsEntry("x-amz-meta-a", "\u00c3\u00a9");
    }

    @ParameterizedTest
    @CsvSource({
        "&x-amz-meta-a=1, 403 SignatureDoesNotMatch",
        "&x-amz-meta-a=1%0Ax-amz-meta-b:2, 403 AccessDenied",
        "&x-amz-meta-a:1%0Ax-amz-meta-b=2, 403 AccessDenied",
        "&x-amz-meta-a=1&x-amz-meta-b=2&X-Amz-Acl=public-read, 403 SignatureDoesNotMatch",
        "&x-amz-meta-a=1&x-amz-meta-b=2&x-amz-copy-source=other/k, 403 SignatureDoesNotMatch",
        "&x-amz-meta-a=1&x-amz-meta-b=2&content-type=text/html, 403 SignatureDoesNotMatch",
        "&x-amz-meta-a=1&x-amz-meta-b=2&acl, 403 SignatureDoesNotMatch",
        "&x-amz-meta-a=1&x-amz-meta-b=2&retention, 403 SignatureDoesNotMatch",
        "&x-amz-meta-a=1&x-amz-meta-b=2&legal-hold, 403 SignatureDoesNotMatch",
        "&x-amz-meta-a=1&x-amz-meta-b=2&renameObject, 403 AccessDenied",
        "&x-amz-meta-a=1&x-amz-meta-b=2&X-Amz-Signature=00, 400 InvalidArgument"
    })
    void theHolderOfAUrlCannotChangeWhatItDoes(String rest, String outcome) throws IOException {
        String url = "/k?" + presigned("PUT\n\n\n", "x-amz-meta-a:1\nx-amz-meta-b:2\n/" + bucket + "/k");
        assertRefused(outcome, request("PUT", url + rest, ""));
        assertThat(server.send(request("PUT", url + "&x-amz-meta-a=1&x-amz-meta-b=2", ""))
                        .status())
                .isEqualTo(200);
    }

    @Test
    void aUrlHasItsOverridesAndItsVersionUntilItExpires() throws IOException {
        String url = "/k?" + presigned("GET\n\n\n", "/" + bucket + "/k?response-content-type=a/b; c=d&e&versionId=null")
                + "&response-content-type=a/b%3B%20c%3Dd%26e";
        RawConnection.Reply reply = server.send(request("GET", url + "&versionId=null", ""));
        assertThat(reply.body()).isEqualTo(EARLIER);
        assertThat(reply.headers()).containsEntry("content-type", "a/b; c=d&e");
        assertRefused("403 AccessDenied", request("GET", url + "%26versionId%3Dnull", ""));
        assertRefused("403 AccessDenied", request("GET", url.replace(EXPIRES, "1700000000") + "&versionId=null", ""));
        assertRefused(
                "403 SignatureDoesNotMatch",
                request("GET", url.replace(EXPIRES, EXPIRES + "9") + "&versionId=null", ""));
        assertRefused("403 AccessDenied", request("GET", url.replace("&Signature", "&x-signature"), ""));
    }

    @Test
    void aSelectorThatIsYoungerThanVersion2MustBeSignedOnAWrite() throws IOException {
        String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(OffsetDateTime.now(ZoneOffset.UTC));
        String rest = "\n\n\n" + date + "\n/" + bucket;
        String dated = "Date: " + date + "\r\n";
        String selector = "?publicAccessBlock";
        assertThat(server.send(request("DELETE", selector, dated + authorization("DELETE" + rest)))
                        .body())
                .contains("must cover " + selector);
        assertThat(server.send(request("DELETE", selector, dated + authorization("DELETE" + rest + selector)))
                        .status())
                .isEqualTo(204);
        assertThat(server.send(request("GET", selector, dated + authorization("GET" + rest)))
                        .outcome())
                .isEqualTo("404 NoSuchPublicAccessBlockConfiguration");
    }

    private static String authorization(String signedText) {
        return "Authorization: AWS " + TestServer.ACCESS_KEY + ":" + RawRequest.signatureV2(signedText) + "\r\n";
    }

    private String request(String method, String afterBucket, String headerLines) {
        return method + " /" + bucket + afterBucket + " HTTP/1.1\r\nHost: 127.0.0.1\r\n" + headerLines
                + "Content-Length: 0\r\n\r\n";
    }
}
