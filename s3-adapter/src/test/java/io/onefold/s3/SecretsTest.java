package io.onefold.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Secret keys, customers' keys, tokens and signatures are in no error document and in no line of the log. */
class SecretsTest {
    private static final String CUSTOMER_KEY = "Y3VzdG9tZXIga2V5IG9mIHRoaXJ0eS10d28gYnl0ZXM=";
    private static final String HEADER = "x-amz-server-side-encryption-customer-key";
    private static final String TOKEN = "SessionTokenOfAnotherService";
    private static final Pattern SIGNATURE = Pattern.compile("(?:Signature=|name=\"signature\"\r\n\r\n)([^\r& ]+)");

    @Test
    void noFailureShowsOne(@TempDir Path directory) throws IOException {
        try (TestServer server = new TestServer(directory);
                CapturedLog log = new CapturedLog()) {
            List<String> requests = failingRequests("/" + server.newBucket());
            StringBuilder shown = new StringBuilder();
            for (boolean broken : List.of(false, true)) {
                if (broken) {
                    server.objects.close();
                }
                for (String request : requests) {
                    RawConnection.Reply reply = server.send(request);
                    assertThat(reply.status()).as(request).isGreaterThanOrEqualTo(400);
                    shown.append(reply);
                }
            }
            assertThat(shown).contains("<CanonicalRequest>", "<StringToSign>", HEADER);
            assertThat(log.text()).contains("ERROR");

            shown.append(log.text());
            assertThat(shown).doesNotContain(TestServer.SECRET_KEY, CUSTOMER_KEY.substring(0, 20), TOKEN);
            assertThat(requests.stream()
                            .flatMap(request -> SIGNATURE.matcher(request).results()))
                    .hasSameSizeAs(requests)
                    .allSatisfy(signature -> assertThat(shown).doesNotContain(signature.group(1)));
        }
    }

    private static List<String> failingRequests(String bucket) {
        String path = bucket + "/k";
        String inQuery = HEADER + "=" + URLEncoder.encode(CUSTOMER_KEY, UTF_8);
        String version2 = "GET " + path + "?" + SignatureV2Test.presigned("GET\n\n\n", path);
        return List.of(
                new RawRequest("GET", path).whole(),
                new RawRequest("PUT", path).header(HEADER, CUSTOMER_KEY).whole(),
                new RawRequest("PUT", path)
                        .header(HEADER, CUSTOMER_KEY)
                        .secretKey("wrong")
                        .whole(),
                new RawRequest("PUT", path + "?" + inQuery).secretKey("wrong").whole(),
                new RawRequest("PUT", path)
                        .header("x-amz-copy-source", path)
                        .header(HEADER.replace("x-amz", "x-amz-copy-source"), CUSTOMER_KEY)
                        .secretKey("wrong")
                        .whole(),
                withCustomerKey(path)
                        .header(HEADER + "-md5", "AAAAAAAAAAAAAAAAAAAAAA==")
                        .whole(),
                withCustomerKey(path).header(HEADER, CUSTOMER_KEY + "!").whole(),
                new RawRequest("GET", path)
                        .header("x-amz-security-token", TOKEN)
                        .whole(),
                new RawRequest("GET", path)
                        .header("x-amz-security-token", TOKEN)
                        .secretKey("wrong")
                        .whole(),
                new RawRequest("GET", path).whole().replace("SignedHeaders=", "SignedHeaders=authorization;"),
                new RawRequest("GET", path).whole().replace(TestServer.ACCESS_KEY, TestServer.SECRET_KEY),
                version2 + " HTTP/1.1\r\n\r\n",
                version2 + "&" + inQuery + " HTTP/1.1\r\n\r\n",
                version2 + "&" + inQuery + " NOT-HTTP\r\n\r\n",
                new HtmlForm()
                        .field("key", "k")
                        .field(HEADER, CUSTOMER_KEY + "!")
                        .allowing("{'" + HEADER + "': '" + CUSTOMER_KEY + "'}")
                        .file("f", "")
                        .postTo(bucket));
    }

    private static RawRequest withCustomerKey(String path) {
        return new RawRequest("PUT", path)
                .header("x-amz-server-side-encryption-customer-algorithm", "AES256")
                .header(HEADER, CUSTOMER_KEY);
    }
}
