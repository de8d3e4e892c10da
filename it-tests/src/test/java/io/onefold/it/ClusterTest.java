package io.onefold.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.BucketVersioningStatus;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.ObjectVersion;
import software.amazon.awssdk.services.s3.model.S3Object;

/** S3 over HTTP against three processes, with each call going to the next. */
@Tag("kills")
class ClusterTest {
    private static final int NODES = 3;
    private static final List<ServerProcess> RUNNING = new CopyOnWriteArrayList<>();

    private int calls;

    @BeforeAll
    static void found(@TempDir Path folder) throws Exception {
        List<String> peers = freeAddresses(folder);
        List<Callable<Boolean>> starts = new ArrayList<>();
        for (String peer : peers) {
            List<String> options = List.of(
                    "--data=node" + starts.size(),
                    "--erasure=2+1",
                    "--peer-listen=" + peer,
                    "--peers=" + String.join(",", peers));
            ProcessBuilder command = new Site(folder, options).serveCommand();
            command.environment().put("ONEFOLD_CLUSTER_SECRET", "the secret of the tests");
            starts.add(() -> RUNNING.add(ServerProcess.start(command)));
        }
        try (ExecutorService threads = Executors.newFixedThreadPool(NODES)) {
            for (Future<Boolean> start : threads.invokeAll(starts)) {
                start.get();
            }
        }
    }

    /** Below the ports that outgoing connections take. */
    private static List<String> freeAddresses(Path seed) {
        List<String> addresses = new ArrayList<>();
        for (int port = 10_000 + Math.floorMod(seed.hashCode(), 20_000); addresses.size() < NODES; port++) {
            try (ServerSocket free = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                addresses.add("127.0.0.1:" + free.getLocalPort());
            } catch (IOException expected) {
                // It is taken.
            }
        }
        return addresses;
    }

    @AfterAll
    static void stop() {
        RUNNING.forEach(ServerProcess::close);
    }

    private S3Client next() {
        return RUNNING.get(calls++ % NODES).s3();
    }

    @Test
    void anUploadsPartsMayGoThroughDifferentNodes() {
        String bucket = "parts";
        int cut = 5 << 20;
        byte[] whole = new Body(Body.Kind.COMPRESSIBLE, 1, cut + 1000).bytes();
        next().createBucket(r -> r.bucket(bucket));
        String upload =
                next().createMultipartUpload(r -> r.bucket(bucket).key("key")).uploadId();
        List<CompletedPart> parts = new ArrayList<>();
        for (byte[] part : List.of(Arrays.copyOf(whole, cut), Arrays.copyOfRange(whole, cut, whole.length))) {
            int number = parts.size() + 1;
            String etag = next().uploadPart(
                            r -> r.bucket(bucket).key("key").uploadId(upload).partNumber(number),
                            RequestBody.fromBytes(part))
                    .eTag();
            parts.add(CompletedPart.builder().partNumber(number).eTag(etag).build());
        }
        next().completeMultipartUpload(
                        r -> r.bucket(bucket).key("key").uploadId(upload).multipartUpload(u -> u.parts(parts)));
        next().copyObject(r -> r.sourceBucket(bucket)
                .sourceKey("key")
                .destinationBucket(bucket)
                .destinationKey("copy"));

        assertThat(next().getObjectAsBytes(r -> r.bucket(bucket).key("copy")).asByteArray())
                .isEqualTo(whole);
        assertThat(next().getObjectAsBytes(r -> r.bucket(bucket).key("key").range("bytes=-1010"))
                        .asByteArray())
                .isEqualTo(Arrays.copyOfRange(whole, cut - 10, whole.length));
    }

    @Test
    void eachNodeSeesAtOnceWhatTheLastOneDid() {
        String bucket = "plain";
        next().createBucket(r -> r.bucket(bucket));
        next().putObject(r -> r.bucket(bucket).key("key").ifNoneMatch("*"), RequestBody.fromString("first"));
        assertThatThrownBy(() -> next().putObject(
                                r -> r.bucket(bucket).key("key").ifNoneMatch("*"), RequestBody.fromString("second")))
                .hasMessageContaining("Status Code: 412");
        assertThat(next().listObjectsV2(r -> r.bucket(bucket)).contents())
                .extracting(S3Object::key)
                .containsExactly("key");
        assertThatThrownBy(() -> next().deleteBucket(r -> r.bucket(bucket))).hasMessageContaining("Status Code: 409");
        next().deleteObject(r -> r.bucket(bucket).key("key"));
        next().deleteBucket(r -> r.bucket(bucket));
        assertThatThrownBy(() -> next().listObjectsV2(r -> r.bucket(bucket))).isInstanceOf(NoSuchBucketException.class);
    }

    @Test
    void versionsKeepTheirOrder() {
        String bucket = "versions";
        next().createBucket(r -> r.bucket(bucket));
        next().putBucketVersioning(
                        r -> r.bucket(bucket).versioningConfiguration(v -> v.status(BucketVersioningStatus.ENABLED)));
        List<String> versions = new ArrayList<>();
        for (String text : List.of("one", "two", "three")) {
            versions.addFirst(next().putObject(r -> r.bucket(bucket).key("key"), RequestBody.fromString(text))
                    .versionId());
        }
        next().deleteObject(r -> r.bucket(bucket).key("key"));

        assertThatThrownBy(() -> next().getObjectAsBytes(r -> r.bucket(bucket).key("key")))
                .isInstanceOf(NoSuchKeyException.class);
        assertThat(next().listObjectVersions(r -> r.bucket(bucket)).versions())
                .extracting(ObjectVersion::versionId)
                .isEqualTo(versions);
        assertThat(next().getObjectAsBytes(r -> r.bucket(bucket).key("key").versionId(versions.get(1)))
                        .asUtf8String())
                .isEqualTo("two");
    }
}
