package io.onefold.s3;

import static io.onefold.s3.TestServer.assertFails;
import static io.onefold.s3.TestServer.randomBytes;
import static io.onefold.s3.TestServer.randomText;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.Onefold;
import io.onefold.core.StoreFullException;
import io.onefold.core.internal.Engine;
import io.onefold.core.internal.Settings;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.fingerprint.CpuFingerprints;
import io.onefold.core.internal.folders.Wishes;
import io.onefold.core.internal.index.RocksDatabase;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;

/** The real engine under the server, on a disk that fills up or changes what it holds. */
class FailingDiskTest {
    private volatile boolean nearlyFull;
    private volatile boolean full;
    private TestServer server;
    private String bucket;

    @TempDir
    Path directory;

    @BeforeEach
    void start() throws IOException {
        Device disk = faulty(Device.class, new FolderDevice(directory));
        Onefold store = Engine.open(new Settings(
                List.of(disk),
                new Wishes(true, null, null, null),
                true,
                8 << 20,
                RocksDatabase.FACTORY,
                CpuFingerprints::new));
        server = new TestServer(store, objects -> TestServer.builder(objects).start());
        bucket = server.newBucket();
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    @ParameterizedTest
    @CsvSource({"10, true", "20000, true", "6000000, true", "10, false", "20000, false", "6000000, false"})
    void aFullDiskLeavesTheEarlierObjectAndWorksAgainWithRoom(int sizeBytes, boolean withoutWarning)
            throws IOException {
        byte[] bytes = randomBytes(1, sizeBytes);
        Runnable put = () -> server.s3.putObject(r -> r.bucket(bucket).key("k"), RequestBody.fromBytes(bytes));
        server.put(bucket, "k", "earlier");

        full = withoutWarning;
        nearlyFull = true;
        assertFails("507 InsufficientCapacity", put::run);
        assertThat(get()).asString(UTF_8).isEqualTo("earlier");

        full = false;
        nearlyFull = false;
        put.run();
        assertThat(get()).isEqualTo(bytes);
    }

    @Test
    void aNearlyFullDiskStillDeletes() throws IOException {
        server.put(bucket, "k", "earlier");
        String id =
                server.s3.createMultipartUpload(r -> r.bucket(bucket).key("k")).uploadId();
        nearlyFull = true;
        server.s3.abortMultipartUpload(r -> r.bucket(bucket).key("k").uploadId(id));
        server.s3.deleteObject(r -> r.bucket(bucket).key("k"));
        server.s3.deleteBucket(r -> r.bucket(bucket));
        assertThat(server.s3.listBuckets().buckets()).isEmpty();
    }

    @Test
    void damagedDataIsNeverServed() throws IOException {
        String text = randomText(2, 4 << 20);
        server.put(bucket, "k", text);
        server.close();
        damageLargestFile();
        server = new TestServer(directory);

        RawConnection.Reply reply = server.send(new RawRequest("GET", "/" + bucket + "/k"));
        assertThat(reply.body().length()).isLessThan(text.length());
        assertThat(
                        reply.status() == 200
                                ? text.startsWith(reply.body())
                                : reply.outcome().equals("500 InternalError"))
                .isTrue();
        assertThatThrownBy(this::get).isInstanceOf(SdkException.class);
    }

    private void damageLargestFile() throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            Path pack = files.max(Comparator.comparingLong(file -> file.toFile().length()))
                    .orElseThrow();
            byte[] bytes = Files.readAllBytes(pack);
            bytes[bytes.length * 3 / 4] ^= 1;
            Files.write(pack, bytes);
        }
    }

    private byte[] get() {
        return server.s3.getObjectAsBytes(r -> r.bucket(bucket).key("k")).asByteArray();
    }

    private <T> T faulty(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (nearlyFull && method.getName().equals("freeBytes")) {
                        return 1L << 20;
                    }
                    if (full && Set.of("create", "append").contains(method.getName())) {
                        throw new StoreFullException("the disk is full");
                    }
                    try {
                        Object result = method.invoke(real, arguments);
                        return result instanceof Device.OutputFile file
                                ? faulty(Device.OutputFile.class, file)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
