package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static io.onefold.s3.TestServer.randomBytes;
import static io.onefold.s3.TestServer.randomText;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.s3.internal.Capacity;
import io.onefold.s3.internal.tls.TlsFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.ChecksumAlgorithm;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** Requests over TLS, and clients that do not get that far. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TlsTest {
    /** The start of a record that announces a ClientHello. */
    private static final String HALF_A_HELLO = "\u0016\u0003\u0001\u0002\u0000\u0001\u0000";

    private Certificates certificates;
    private TlsFiles.Location pair;
    private TestServer server;
    private String bucket;

    @BeforeAll
    void start(@TempDir Path store, @TempDir Path folder) throws IOException {
        certificates = new Certificates(folder);
        pair = certificates.issue("server", Certificates.EC);
        server = new TestServer(
                store,
                objects -> TestServer.builder(objects)
                        .tls(pair.certificateChain(), pair.privateKey())
                        .start());
        bucket = server.newBucket();
    }

    @AfterAll
    void stop() throws IOException {
        server.close();
    }

    @ParameterizedTest
    @CsvSource({"CRC32, 0", "CRC32_C, 1", "SHA256, 300000", "CRC32, 9000000"})
    void theSdkSendsUnsignedChunksWithATrailer(ChecksumAlgorithm algorithm, int size) {
        byte[] bytes = randomBytes(size, size);
        List<SdkHttpRequest> sent = new ArrayList<>();
        S3ClientBuilder builder = client();
        builder.overrideConfiguration(builder.overrideConfiguration().toBuilder()
                .addExecutionInterceptor(new ExecutionInterceptor() {
                    @Override
                    public void beforeTransmission(Context.BeforeTransmission context, ExecutionAttributes attributes) {
                        sent.add(context.httpRequest());
                    }
                })
                .build());
        try (S3Client s3 = builder.build()) {
            s3.putObject(
                    r -> r.bucket(bucket).key("k").checksumAlgorithm(algorithm).contentEncoding("gzip"),
                    RequestBody.fromBytes(bytes));
            ResponseBytes<GetObjectResponse> stored =
                    s3.getObjectAsBytes(r -> r.bucket(bucket).key("k"));
            assertThat(sent.getFirst().firstMatchingHeader("x-amz-content-sha256"))
                    .contains("STREAMING-UNSIGNED-PAYLOAD-TRAILER");
            assertThat(stored.asByteArray()).isEqualTo(bytes);
            assertThat(stored.response().contentEncoding()).isEqualTo("gzip");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void aTrailerComesWithOrWithoutContentLength(String protocol) throws Exception {
        RawRequest put = new RawRequest("PUT", "/" + bucket + "/" + protocol)
                .body("9\r\n123456789\r\n0\r\nx-amz-checksum-crc32:y/Q5Jg==\r\n\r\n")
                .header("content-encoding", "aws-chunked")
                .header("x-amz-content-sha256", "STREAMING-UNSIGNED-PAYLOAD-TRAILER")
                .header("x-amz-decoded-content-length", "9")
                .header("x-amz-trailer", "x-amz-checksum-crc32");
        try (RawConnection client = connect(server.server, protocol)) {
            for (String request : List.of(put.whole(), put.inHttpChunks())) {
                assertThat(client.send(request).read().status()).isEqualTo(200);
                assertThat(client.send(request.replace("123456789", "123456780"))
                                .read()
                                .outcome())
                        .isEqualTo("400 BadDigest");
                assertThat(server.stored(bucket, protocol)).isEqualTo("123456789");
            }
        }
    }

    @Test
    void aClientThatHasFinishedSendingStillGetsItsAnswer() throws Exception {
        String whole = new RawRequest("PUT", "/" + bucket + "/half")
                .body(randomText(1, 700_000))
                .whole();
        try (RawConnection cut = connect(server.server, "TLSv1.3");
                RawConnection complete = connect(server.server, "TLSv1.3")) {
            assertThat(cut.send(whole.substring(0, 600_000))
                            .stopSending()
                            .read()
                            .outcome())
                    .isEqualTo("400 IncompleteBody");
            assertThat(complete.send(whole).stopSending().read().status()).isEqualTo(200);
            assertThat(complete.readToEnd()).isZero();
        }
    }

    @Test
    void anEarlyErrorReachesAClientThatSendsEverythingFirst() throws Exception {
        try (RawConnection client = connect(server.server, "TLSv1.2")) {
            client.send(new RawRequest("PUT", "/" + bucket + "/k")
                    .body("x".repeat(16 << 20))
                    .secretKey("wrong")
                    .whole());
            assertThat(client.read().outcome()).isEqualTo("403 SignatureDoesNotMatch");
            assertThat(client.readToEnd()).isZero();
        }
    }

    @Test
    void whatIsNotTlsIsRefusedQuietly() throws IOException {
        try (CapturedLog log = new CapturedLog();
                RawConnection garbage = server.connect()) {
            assertFails("400 BadRequest", () -> server.s3.createBucket(r -> r.bucket("plain")));
            assertThat(server.send(new RawRequest("GET", "/")).body())
                    .contains("https://")
                    .doesNotContain(bucket);
            assertThat(garbage.send(HALF_A_HELLO + randomText(2, 510)).readToEnd())
                    .isLessThan(100);
            assertThat(log.text()).isEmpty();
        }
        try (S3Client s3 = client().build()) {
            assertFails("404 NoSuchBucket", () -> s3.listObjectsV2(r -> r.bucket("plain")));
        }
    }

    @Test
    void aHandshakeThatStallsIsLetGo() throws IOException {
        try (S3Server impatient = TestServer.start(
                        server.objects, pair, new Capacity(8, 1, Duration.ofMillis(300), Duration.ZERO));
                CapturedLog log = new CapturedLog();
                RawConnection silent = new RawConnection(impatient.address());
                RawConnection stalled = new RawConnection(impatient.address()).send(HALF_A_HELLO)) {
            assertThat(silent.readToEnd()).isZero();
            assertThat(stalled.readToEnd()).isLessThan(100);
            assertThat(log.text()).isEmpty();
        }
    }

    @Test
    void aConnectionCountsBeforeItsHandshake() throws Exception {
        try (S3Server small = TestServer.start(
                        server.objects, pair, new Capacity(1, 1, Duration.ofMinutes(1), Duration.ZERO));
                RawConnection silent = new RawConnection(small.address())) {
            // Which of two connections is counted first is up to the event loops, so this one is given time.
            silent.send("\u0016");
            Thread.sleep(300);
            try (RawConnection second = connect(small, "TLSv1.3")) {
                assertThat(second.send(new RawRequest("GET", "/").whole())
                                .read()
                                .outcome())
                        .isEqualTo("503 SlowDown");
            }
        }
    }

    private S3ClientBuilder client() {
        return server.client()
                .endpointOverride(URI.create(
                        "https://127.0.0.1:" + server.server.address().getPort()))
                .httpClientBuilder(Apache5HttpClient.builder().tlsTrustManagersProvider(certificates::trust));
    }

    private RawConnection connect(S3Server to, String protocol) throws IOException, GeneralSecurityException {
        SSLSocket socket = (SSLSocket) certificates
                .newClient()
                .getSocketFactory()
                .createSocket(to.address().getAddress(), to.address().getPort());
        socket.setEnabledProtocols(new String[] {protocol});
        return new RawConnection(socket);
    }
}
