package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.Secret;
import io.onefold.server.Fixtures;
import io.onefold.server.Node;
import io.onefold.server.NodeBuilder;
import io.onefold.server.TierOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.LifecycleRule;
import software.amazon.awssdk.services.s3.model.RestoreObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.Transition;

/** Lifecycle transitions as an S3 client sees them, on one node and in a cluster. */
@SuppressWarnings("unchecked") // The SDK's builders take generic varargs.
class TransitionsTest {
    private static final byte[] DATA = Fixtures.randomBytes(1, 3_000_000);
    private static final LifecycleRule RULE = LifecycleRule.builder()
            .id("cool")
            .status("Enabled")
            .filter(filter -> filter.prefix("old"))
            .transitions(Transition.builder()
                    .date(Instant.parse("2020-01-01T00:00:00Z"))
                    .storageClass("GLACIER_IR")
                    .build())
            .noncurrentVersionTransitions(transition ->
                    transition.noncurrentDays(0).newerNoncurrentVersions(2).storageClass("GLACIER"))
            .build();

    @TempDir
    Path temp;

    private final Run.Shell shell = new Run.Shell();
    private Node cloud;

    @BeforeEach
    void startTheCloud() throws IOException {
        cloud = Fixtures.startCloud(temp.resolve("cloud"));
    }

    @AfterEach
    void stopTheCloud() throws IOException {
        cloud.close();
    }

    private static NodeBuilder withKeys(NodeBuilder builder) {
        return builder.listen(Fixtures.ANY_PORT)
                .adminListen(Fixtures.ANY_PORT)
                .credentials(System.getenv("AWS_ACCESS_KEY_ID"), System.getenv("AWS_SECRET_ACCESS_KEY"));
    }

    private NodeBuilder withTier(NodeBuilder builder) {
        return withKeys(builder).tier(TierOptions.at("s3://vault/tier", "paris").endpoint(cloud.s3Url()));
    }

    private static S3Client clientOf(Node node) {
        return S3Client.builder()
                .region(Region.US_EAST_1)
                .endpointOverride(node.s3Url())
                .forcePathStyle(true)
                .build();
    }

    private static void setRule(S3Client s3, LifecycleRule rule) {
        s3.putBucketLifecycleConfiguration(
                request -> request.bucket("bucket").lifecycleConfiguration(rules -> rules.rules(rule)));
    }

    private static HeadObjectResponse head(S3Client s3) {
        return s3.headObject(request -> request.bucket("bucket").key("old"));
    }

    private static RestoreObjectResponse restore(S3Client s3) {
        return s3.restoreObject(request -> request.bucket("bucket")
                .key("old")
                .restoreRequest(restore -> restore.days(2).glacierJobParameters(job -> job.tier("Bulk"))));
    }

    private static void assertRefused(Runnable call, String code) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        S3Exception.class,
                        e -> assertThat(e.awsErrorDetails().errorCode()).isEqualTo(code));
    }

    private static void assertReadsAndRestores(S3Client s3) throws Exception {
        assertThat(head(s3).storageClassAsString()).isEqualTo("GLACIER_IR");
        assertThat(s3.listObjectsV2(request -> request.bucket("bucket"))
                        .contents()
                        .getFirst()
                        .storageClassAsString())
                .isEqualTo("GLACIER_IR");
        assertThat(s3.getObjectAsBytes(request -> request.bucket("bucket").key("old"))
                        .asByteArray())
                .isEqualTo(DATA);
        assertThat(s3.getObjectAsBytes(
                                request -> request.bucket("bucket").key("old").range("bytes=-5"))
                        .asByteArray())
                .isEqualTo(Arrays.copyOfRange(DATA, DATA.length - 5, DATA.length));
        assertThat(restore(s3).sdkHttpResponse().statusCode()).isEqualTo(202);
        Fixtures.await(() -> head(s3).restore().startsWith("ongoing-request=\"false\", expiry-date=\""));
        assertThat(restore(s3).sdkHttpResponse().statusCode()).isEqualTo(200);
    }

    private List<String> keysInTheTier() throws IOException {
        return shell.run("tier", "ls", "--cloud", "s3://vault/tier", "--endpoint", cloud.s3Url(), "--json")
                .succeeds()
                .json()
                .findValuesAsText("key");
    }

    @Test
    void onOneNode() throws Exception {
        Path store = temp.resolve("store");
        try (Node node = withKeys(Node.builder(store)).start();
                S3Client s3 = clientOf(node)) {
            node.objects().createBucket("bucket");
            node.objects().put("bucket", "old", new ByteArrayInputStream(DATA));
            assertRefused(() -> setRule(s3, RULE), "InvalidStorageClass");
        }
        try (Node node = withTier(Node.builder(store))
                        .tierInterval(Duration.ZERO)
                        .start();
                S3Client s3 = clientOf(node)) {
            assertRefused(
                    () -> setRule(
                            s3,
                            RULE.toBuilder()
                                    .transitions(to -> to.days(1).storageClass("TAPE"))
                                    .build()),
                    "InvalidStorageClass");
            assertRefused(
                    () -> setRule(
                            s3,
                            RULE.toBuilder()
                                    .transitions(to -> to.storageClass("GLACIER"))
                                    .build()),
                    "MalformedXML");
            assertRefused(
                    () -> setRule(
                            s3,
                            RULE.toBuilder()
                                    .transitions(to -> to.days(9).storageClass("GLACIER"))
                                    .expiration(end -> end.days(9))
                                    .build()),
                    "InvalidArgument");
            setRule(s3, RULE);
            assertThat(s3.getBucketLifecycleConfiguration(request -> request.bucket("bucket"))
                            .rules())
                    .containsExactly(RULE);
            assertRefused(() -> restore(s3), "InvalidObjectState");
        }
        // The store remembers its tier, also for commands.
        assertThat(shell.run("gc", "--data", store).succeeds().out()).contains("moved 1 version");
        assertThat(shell.run("stats", "--data", store, "--json")
                        .json()
                        .get("storedBytes")
                        .asLong())
                .isLessThan(DATA.length / 4);
        shell.run("get", "bucket/old", temp.resolve("back"), "--data", store).succeeds();
        assertThat(temp.resolve("back")).hasBinaryContent(DATA);

        try (Node node = withKeys(Node.builder(store))
                        .tierInterval(Duration.ofMillis(50))
                        .start();
                S3Client s3 = clientOf(node)) {
            assertReadsAndRestores(s3);
            node.objects().put("bucket", "older", new ByteArrayInputStream(Fixtures.randomBytes(2, 200_000)));
            s3.deleteObject(request -> request.bucket("bucket").key("old"));
            Fixtures.await(() -> keysInTheTier().equals(List.of("older"))
                    && !node.objects().head("bucket", "older").isLocal());
        }
        cloud.objects().delete("vault", "tier/manifest");
        shell.run("get", "bucket/older", temp.resolve("back"), "--data", store).exits(1, "cloud tier");
        assertThat(shell.run("gc", "--data", store).succeeds().err()).contains("not all transitions");
    }

    @Test
    void inAnEncryptedCluster() throws Exception {
        Path key = Files.writeString(temp.resolve("key"), "k".repeat(64));
        Secret secret = Secret.keyFile(key);
        try (Nodes nodes = new Nodes(temp, 3)) {
            nodes.startAll(
                    3,
                    builder ->
                            withTier(builder).erasure(2, 1).encryption(secret).tierInterval(Duration.ofMillis(300)));
            nodes.put(0, "old", DATA);
            try (S3Client first = clientOf(nodes.node(1));
                    S3Client second = clientOf(nodes.node(2))) {
                setRule(first, RULE);
                Fixtures.await(() -> head(second).storageClassAsString() != null);
                nodes.on(0, "gc").succeeds();
                assertThat(nodes.on(0, "stats", "--json")
                                .json()
                                .get("uniqueBytes")
                                .asLong())
                        .isZero();
                assertReadsAndRestores(second);
                Object[] tier = {"--cloud=s3://vault/tier", "--endpoint=" + cloud.s3Url(), "--key-file=" + key};
                shell.run(
                                "tier",
                                "restore",
                                tier[0],
                                tier[1],
                                tier[2],
                                "--site=paris",
                                "bucket/old",
                                temp.resolve("back"))
                        .succeeds();
                assertThat(temp.resolve("back")).hasBinaryContent(DATA);
                first.deleteObject(request -> request.bucket("bucket").key("old"));
                Fixtures.await(() -> shell.run("tier", "ls", tier[0], tier[1], tier[2])
                        .succeeds()
                        .out()
                        .isEmpty());
            }
        }
    }
}
