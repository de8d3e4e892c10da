package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static io.onefold.s3.TestServer.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Onefold;
import io.onefold.core.Secret;
import io.onefold.s3.internal.tls.TlsFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CopyObjectRequest;
import software.amazon.awssdk.services.s3.model.PutObjectResponse;
import software.amazon.awssdk.services.s3.model.ServerSideEncryption;
import software.amazon.awssdk.services.s3.model.ServerSideEncryptionConfiguration;
import software.amazon.awssdk.utils.Md5Utils;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("unchecked") // The SDK's builders take varargs of a generic type.
class EncryptionCallsTest {
    private static final String KEY = Base64.getEncoder().encodeToString(randomBytes(1, 32));
    private static final String OTHER = Base64.getEncoder().encodeToString(randomBytes(2, 32));

    private TestServer server;
    private S3Client s3;
    private String bucket;

    @BeforeAll
    void start(@TempDir Path store, @TempDir Path folder) throws IOException {
        Certificates certificates = new Certificates(folder);
        TlsFiles.Location pair = certificates.issue("server", Certificates.EC);
        server = new TestServer(
                Onefold.builder(store)
                        .encryption(Secret.keyFile(Files.write(folder.resolve("key"), randomBytes(3, 32))))
                        .open(),
                objects -> TestServer.builder(objects)
                        .tls(pair.certificateChain(), pair.privateKey())
                        .start());
        s3 = server.client()
                .endpointOverride(URI.create(
                        "https://127.0.0.1:" + server.server.address().getPort()))
                .httpClientBuilder(Apache5HttpClient.builder().tlsTrustManagersProvider(certificates::trust))
                .build();
        bucket = server.newBucket();
    }

    @AfterAll
    void stop() throws IOException {
        s3.close();
        server.close();
    }

    private static String md5(String key) {
        return Md5Utils.md5AsBase64(Base64.getDecoder().decode(key));
    }

    private byte[] read(String name, String key, String range) {
        return s3.getObjectAsBytes(r -> r.bucket(bucket)
                        .key(name)
                        .range(range)
                        .sseCustomerAlgorithm("AES256")
                        .sseCustomerKey(key)
                        .sseCustomerKeyMD5(md5(key)))
                .asByteArray();
    }

    @Test
    void anEncryptedStoreGivesEveryObjectSseS3() {
        s3.putObject(r -> r.bucket(bucket).key("asked").serverSideEncryption("AES256"), RequestBody.empty());
        s3.putObject(r -> r.bucket(bucket).key("unasked"), RequestBody.empty());
        for (String key : List.of("asked", "unasked")) {
            assertThat(s3.headObject(r -> r.bucket(bucket).key(key)).serverSideEncryption())
                    .isEqualTo(ServerSideEncryption.AES256);
        }
        ServerSideEncryptionConfiguration configuration =
                s3.getBucketEncryption(r -> r.bucket(bucket)).serverSideEncryptionConfiguration();
        s3.putBucketEncryption(r -> r.bucket(bucket).serverSideEncryptionConfiguration(configuration));
        assertFails(
                "501 NotImplemented",
                () -> s3.putObject(
                        r -> r.bucket(bucket).key("kms").serverSideEncryption("aws:kms"), RequestBody.empty()));
    }

    @Test
    void aPlainStoreAndAPlainConnectionPretendNothing(@TempDir Path directory) throws IOException {
        try (TestServer plain = new TestServer(directory)) {
            String name = plain.newBucket();
            assertThat(plain.s3
                            .putObject(r -> r.bucket(name).key("key"), RequestBody.empty())
                            .serverSideEncryption())
                    .isNull();
            assertFails(
                    "501 NotImplemented",
                    () -> plain.s3.putBucketEncryption(r -> r.bucket(name)
                            .serverSideEncryptionConfiguration(c -> c.rules(
                                    rule -> rule.applyServerSideEncryptionByDefault(d -> d.sseAlgorithm("AES256"))))));
            assertFails(
                    "400 InvalidArgument",
                    () -> plain.s3.putObject(
                            r -> r.bucket(name)
                                    .key("key")
                                    .sseCustomerAlgorithm("AES256")
                                    .sseCustomerKey(KEY)
                                    .sseCustomerKeyMD5(md5(KEY)),
                            RequestBody.empty()));
        }
    }

    @Test
    void aCustomersKeyIsNeededToReadAndToCopy() {
        byte[] data = randomBytes(4, 200_000);
        PutObjectResponse stored = s3.putObject(
                r -> r.bucket(bucket)
                        .key("key")
                        .sseCustomerAlgorithm("AES256")
                        .sseCustomerKey(KEY)
                        .sseCustomerKeyMD5(md5(KEY)),
                RequestBody.fromBytes(data));
        assertThat(stored.sseCustomerKeyMD5()).isEqualTo(md5(KEY));
        assertThat(stored.serverSideEncryption()).isNull();
        assertThat(read("key", KEY, "bytes=65000-140000")).isEqualTo(Arrays.copyOfRange(data, 65_000, 140_001));
        assertFails("400 InvalidArgument", () -> read("key", OTHER, null));
        assertFails(
                "400 InvalidRequest", () -> s3.getObject(r -> r.bucket(bucket).key("key")));
        Consumer<CopyObjectRequest.Builder> ontoItself = r -> r.sourceBucket(bucket)
                .sourceKey("key")
                .destinationBucket(bucket)
                .destinationKey("key")
                .sseCustomerAlgorithm("AES256")
                .sseCustomerKey(OTHER)
                .sseCustomerKeyMD5(md5(OTHER));
        assertFails("400 InvalidRequest", () -> s3.copyObject(ontoItself));
        s3.copyObject(ontoItself.andThen(r -> r.copySourceSSECustomerAlgorithm("AES256")
                .copySourceSSECustomerKey(KEY)
                .copySourceSSECustomerKeyMD5(md5(KEY))));
        assertThat(read("key", OTHER, null)).isEqualTo(data);
    }
}
