package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.apache.hc.client5.http.impl.InMemoryDnsResolver;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class VirtualHostTest {
    private TestServer server;

    @BeforeAll
    void start(@TempDir Path directory) throws IOException {
        server = new TestServer(
                directory,
                objects -> TestServer.builder(objects)
                        .domain("store.test")
                        .domain("S3.Store.test.")
                        .start());
        for (String bucket : List.of("one", "a.b.c")) {
            server.objects.createBucket(bucket);
            server.put(bucket, "k", bucket + " has k");
            server.put(bucket, "one/k", bucket + " has one/k");
        }
    }

    @AfterAll
    void stop() throws IOException {
        server.close();
    }

    @Test
    void theSdkWorksWithItsDefaultAddressing() throws IOException {
        InMemoryDnsResolver names = new InMemoryDnsResolver();
        names.add("made.s3.store.test", InetAddress.getLoopbackAddress());
        try (S3Client s3 = server.client()
                .forcePathStyle(false)
                .endpointOverride(URI.create(
                        "http://s3.store.test:" + server.server.address().getPort()))
                .httpClientBuilder(Apache5HttpClient.builder().dnsResolver(names))
                .build()) {
            s3.createBucket(r -> r.bucket("made"));
            s3.putObject(r -> r.bucket("made").key("a b/\u00e9"), RequestBody.fromString("text"));
            s3.copyObject(r -> r.sourceBucket("one")
                    .sourceKey("k")
                    .destinationBucket("made")
                    .destinationKey("copy"));
            assertThat(s3.listObjectsV2(r -> r.bucket("made")).contents())
                    .map(S3Object::key)
                    .containsExactly("a b/\u00e9", "copy");
            assertFails(
                    "404 NoSuchKey", () -> s3.getObject(r -> r.bucket("made").key("k")));
        }
        assertThat(server.stored("made", "copy")).isEqualTo("one has k");
    }

    @ParameterizedTest
    @CsvSource({
        "one.store.test, one has one/k",
        "ONE.S3.store.TEST.:9000, one has one/k",
        "a.b.c.s3.store.test, a.b.c has one/k",
        "s3.store.test, one has k",
        "store.test:80, one has k",
        "onestore.test, one has k",
        "one.store.test.example, one has k",
        "[::1]:9000, one has k"
    })
    void theHostNamesTheBucketOnlyUnderADomain(String host, String content) throws IOException {
        assertThat(server.send(new RawRequest("GET", "/one/k").header("host", host))
                        .body())
                .isEqualTo(content);
    }

    @Test
    void aKeyMayStartWithASlash() throws IOException {
        server.send(
                new RawRequest("PUT", "//k").header("host", "one.store.test").body("slash"));
        assertThat(server.stored("one", "/k")).isEqualTo("slash");
    }

    @Test
    void aSignedRequestCannotBeSentToAnotherBucket() throws IOException {
        String version4 =
                new RawRequest("GET", "/k").header("host", "one.store.test").whole();
        String version2 = "GET /k?" + SignatureV2Test.presigned("GET\n\n\n", "/one/k")
                + " HTTP/1.1\r\nHost: one.store.test\r\n\r\n";
        for (String request : List.of(version4, version2)) {
            assertThat(server.send(request).body()).isEqualTo("one has k");
            assertThat(server.send(request.replace("one.store", "a.b.c.store")).outcome())
                    .isEqualTo("403 SignatureDoesNotMatch");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "https://store.test", "store.test:9000", "*.store.test", ".store.test", "a..b", "127.0.0.1"})
    void aDomainIsOnlyAHostName(String domain) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> S3Server.builder(server.objects).domain(domain))
                .withMessageContaining("host name");
    }
}
