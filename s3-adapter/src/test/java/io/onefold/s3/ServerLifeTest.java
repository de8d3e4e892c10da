package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static io.onefold.s3.TestServer.randomText;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.onefold.core.Onefold;
import io.onefold.objects.AccessKey;
import io.onefold.objects.Expired;
import io.onefold.objects.LifecycleRule;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectStore;
import io.onefold.s3.internal.Capacity;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** Starting, settings, load and stopping. */
class ServerLifeTest {
    private static final String LARGE = randomText(1, 200_000);

    @TempDir
    Path directory;

    @Test
    void theExampleRuns() throws IOException {
        String accessKey = TestServer.ACCESS_KEY;
        String secretKey = TestServer.SECRET_KEY;

        try (Onefold store = Onefold.builder(directory).open();
                ObjectStore objects = ObjectStore.open(store);
                S3Server server = S3Server.builder(objects)
                        .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                        .credentials(accessKey, secretKey)
                        .start()) {
            objects.createBucket("backups");
            useWithAnyS3Client(server.address());
        }

        String manual = Files.readString(Path.of("../docs/s3.md"), UTF_8);
        int start = manual.indexOf("```java\n") + "```java\n".length();
        assertThat(Files.readString(Path.of("src/test/java/io/onefold/s3/ServerLifeTest.java"), UTF_8))
                .contains(manual.substring(start, manual.indexOf("```", start)).indent(8));
    }

    private static void useWithAnyS3Client(InetSocketAddress address) throws IOException {
        try (RawConnection client = new RawConnection(address)) {
            assertThat(client.send(new RawRequest("GET", "/").whole()).read().body())
                    .contains("<Name>backups</Name>");
        }
    }

    @Test
    void aSettingThatCannotWorkIsNamed() throws IOException {
        try (TestServer server = new TestServer(directory)) {
            S3ServerBuilder builder = S3Server.builder(server.objects).listen(server.server.address());
            assertThatIllegalArgumentException().isThrownBy(() -> builder.lifecycleInterval(Duration.ZERO));
            assertThatIllegalArgumentException().isThrownBy(() -> builder.credentials("a/b", "secret"));
            assertThatIllegalArgumentException().isThrownBy(() -> builder.credentials("key", ""));
            assertThatThrownBy(builder.credentials("key", "secret")::start)
                    .isInstanceOf(BindException.class)
                    .hasMessageContaining("127.0.0.1:" + server.server.address().getPort());
        }
    }

    @Test
    void aServerWithARegionHoldsClientsToIt() throws IOException {
        try (TestServer server = new TestServer(
                        directory,
                        objects ->
                                TestServer.builder(objects).region("eu-west-1").start());
                S3Client local = server.client().region(Region.EU_WEST_1).build()) {
            assertFails("400 AuthorizationHeaderMalformed", server.s3::listBuckets);
            local.createBucket(r -> r.bucket("local"));
            assertFails("409 BucketAlreadyOwnedByYou", () -> local.createBucket(r -> r.bucket("local")));
            assertThat(local.getBucketLocation(r -> r.bucket("local")).locationConstraintAsString())
                    .isEqualTo("eu-west-1");
        }
    }

    @Test
    void aStoredKeyWorksFromWhenItIsAddedUntilItIsRevoked() throws IOException {
        try (TestServer server = new TestServer(
                directory,
                objects -> S3Server.builder(objects).listen(TestServer.ANY_PORT).start())) {
            assertFails("403 InvalidAccessKeyId", server.s3::listBuckets);
            server.objects.users().add("ann", new AccessKey(TestServer.ACCESS_KEY, TestServer.SECRET_KEY));
            assertThat(server.s3.listBuckets().buckets()).isEmpty();
            for (String stranger : List.of("", "%00", "%F0%9F%94%91", "k".repeat(9000))) {
                assertThat(server.send("GET /?Expires=9999999999&Signature=s&AWSAccessKeyId=" + stranger
                                        + " HTTP/1.1\r\n\r\n")
                                .outcome())
                        .isEqualTo("403 InvalidAccessKeyId");
            }
            server.objects.users().revokeKey("ann", TestServer.ACCESS_KEY);
            assertFails("403 InvalidAccessKeyId", server.s3::listBuckets);
        }
    }

    @Test
    void lifecycleRulesRunAgainAndAgainUntilTheServerCloses() throws Exception {
        Duration interval = Duration.ofMillis(20);
        List<Expired> told = new CopyOnWriteArrayList<>();
        try (TestServer server = new TestServer(
                directory,
                objects -> TestServer.builder(objects)
                        .lifecycleInterval(interval)
                        .auditExpiry(told::addAll)
                        .start())) {
            String bucket = server.newBucket();
            LifecycleRule rule = LifecycleRule.named("old").withExpiryDate(LocalDate.of(2020, 1, 1));
            server.objects.configure(bucket, settings -> settings.withLifecycle(List.of(rule)));
            for (int round = 0; round < 2; round++) {
                server.put(bucket, "k", "expired");
                for (int i = 0;
                        i < 1500
                                && server.send(new RawRequest("GET", "/" + bucket + "/k"))
                                                .status()
                                        == 200;
                        i++) {
                    Thread.sleep(interval);
                }
                assertThat(server.objects.list(bucket, ListQuery.all()).entries())
                        .isEmpty();
            }
            server.server.close();
            assertThat(told).hasSize(2).containsOnly(new Expired(bucket, "k", "", ""));
            server.put(bucket, "k", "kept");
            Thread.sleep(interval.multipliedBy(10));
            assertThat(server.stored(bucket, "k")).isEqualTo("kept");
        }
    }

    @Test
    void requestsAreCounted() throws IOException {
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        try (TestServer server = new TestServer(
                directory,
                objects -> TestServer.builder(objects).metrics(registry).start())) {
            String path = "/" + server.newBucket() + "/k";
            server.send(new RawRequest("PUT", path).body("12345"));
            server.send(new RawRequest("GET", path));
            server.send(new RawRequest("GET", path));
        }
        assertThat(registry.get("onefold.s3.requests")
                        .tags("call", "GetObject", "status", "200")
                        .timer()
                        .count())
                .isEqualTo(2);
        assertThat(registry.get("onefold.s3.received").counter().count()).isEqualTo(5);
        assertThat(registry.get("onefold.s3.sent").counter().count()).isEqualTo(10);
    }

    @Test
    void aBusyServerSlowsLargeRequestsDownAndStillAnswersSmallOnes() throws IOException {
        Capacity oneStream = new Capacity(8, 1, Duration.ofMinutes(2), Duration.ofMillis(50));
        try (TestServer server = new TestServer(directory, objects -> start(objects, oneStream));
                RawConnection busy = server.connect()) {
            String bucket = server.newBucket();
            String path = "/" + bucket + "/k";
            beginPut(busy, path);

            assertThat(server.send(new RawRequest("PUT", path).body(LARGE)).outcome())
                    .isEqualTo("503 SlowDown");
            assertThat(server.send(new RawRequest("PUT", path).body("small")).status())
                    .isEqualTo(200);
            assertThat(server.send(new RawRequest("GET", path)).body()).isEqualTo("small");

            String delete = "<Delete><Object><Key>k</Key></Object></Delete>";
            assertThat(server.send(new RawRequest("POST", "/" + bucket + "?delete")
                                    .bodyWithMd5(delete)
                                    .inHttpChunks())
                            .body())
                    .contains("<Deleted>");

            assertThat(busy.send(LARGE).read().status()).isEqualTo(200);
            assertThat(busy.send(new RawRequest("GET", path).whole()).read().body())
                    .isEqualTo(LARGE);
        }
    }

    @Test
    void aStalledUploadTimesOutAndGivesItsRoomBack() throws IOException {
        Capacity impatient = new Capacity(8, 1, Duration.ofSeconds(1), Duration.ofMinutes(1));
        try (TestServer server = new TestServer(directory, objects -> start(objects, impatient))) {
            String bucket = server.newBucket();
            server.put(bucket, "k", LARGE);
            String request = new RawRequest("PUT", "/" + bucket + "/k")
                    .body(LARGE + "end")
                    .whole();
            try (RawConnection stalled = server.connect()) {
                assertThat(stalled.send(request.substring(0, request.length() - 1))
                                .read()
                                .outcome())
                        .isEqualTo("400 RequestTimeout");
            }
            assertThat(server.send(new RawRequest("GET", "/" + bucket + "/k")).body())
                    .isEqualTo(LARGE);
        }
    }

    @Test
    void closingFinishesTheUploadInFlight() throws Exception {
        String bucket;
        try (TestServer server = new TestServer(directory);
                RawConnection idle = server.connect();
                RawConnection busy = server.connect()) {
            bucket = server.newBucket();
            beginPut(busy, "/" + bucket + "/k");
            Thread closer = Thread.ofPlatform().start(server.server::close);
            assertThat(idle.readToEnd()).isZero();
            assertThat(busy.send(LARGE).read().status()).isEqualTo(200);
            closer.join();
        }
        try (TestServer again = new TestServer(directory)) {
            assertThat(again.stored(bucket, "k")).isEqualTo(LARGE);
        }
    }

    @Test
    void closingFinishesTheDownloadInFlight() throws Exception {
        try (TestServer server = new TestServer(directory);
                RawConnection idle = server.connect();
                RawConnection busy = server.connect()) {
            String bucket = server.newBucket();
            server.put(bucket, "k", LARGE.repeat(150));
            assertThat(busy.send(new RawRequest("GET", "/" + bucket + "/k").whole())
                            .readHead()
                            .status())
                    .isEqualTo(200);
            Thread closer = Thread.ofPlatform().start(server.server::close);
            assertThat(idle.readToEnd()).isZero();
            assertThat(busy.readToEnd()).isEqualTo(150L * LARGE.length());
            closer.join();
        }
    }

    @Test
    void anUploadThatOutlastsTheGracePeriodStoresNothing() throws IOException {
        try (TestServer server = new TestServer(
                        directory,
                        objects -> TestServer.builder(objects)
                                .gracePeriod(Duration.ofMillis(50))
                                .start());
                RawConnection stuck = server.connect()) {
            String bucket = server.newBucket();
            server.put(bucket, "k", "earlier");
            beginPut(stuck, "/" + bucket + "/k");
            stuck.send(LARGE.substring(1));
            server.server.close();
            assertThat(server.stored(bucket, "k")).isEqualTo("earlier");
        }
    }

    /** Returns once the server is waiting for {@link #LARGE}. */
    private static void beginPut(RawConnection client, String path) throws IOException {
        client.send(new RawRequest("PUT", path)
                .body(LARGE)
                .header("expect", "100-continue")
                .head());
        assertThat(client.read().status()).isEqualTo(100);
    }

    private static S3Server start(ObjectStore objects, Capacity capacity) throws IOException {
        return TestServer.start(objects, null, capacity);
    }
}
