package io.onefold.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.Onefold;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.OpenObject;
import io.onefold.s3.internal.Capacity;
import io.onefold.s3.internal.RunningServer;
import io.onefold.s3.internal.ServerSettings;
import io.onefold.s3.internal.auth.Authenticator;
import io.onefold.s3.internal.tls.TlsFiles;
import io.onefold.s3.internal.wire.Domains;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.utils.Md5Utils;

/** The real server on a real store, on loopback, for one test class. */
public final class TestServer implements AutoCloseable {
    public static final String ACCESS_KEY = "test-access";
    public static final String SECRET_KEY = "test/secret+key";
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    static final StaticCredentialsProvider KEYS =
            StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY));

    final ObjectStore objects;
    final S3Server server;
    final S3Client s3;
    final Onefold store;
    private int buckets;

    interface Starter {
        S3Server start(ObjectStore objects) throws IOException;
    }

    TestServer(Path directory) throws IOException {
        this(directory, objects -> builder(objects).start());
    }

    TestServer(Path directory, Starter starter) throws IOException {
        this(Onefold.builder(directory).open(), starter);
    }

    /** Takes over {@code store}. */
    TestServer(Onefold store, Starter starter) throws IOException {
        this.store = store;
        objects = ObjectStore.open(store);
        server = starter.start(objects);
        s3 = client().build();
    }

    static S3ServerBuilder builder(ObjectStore objects) {
        return S3Server.builder(objects).listen(ANY_PORT).credentials(ACCESS_KEY, SECRET_KEY);
    }

    /** Starts a server with limits that the builder does not offer. */
    static S3Server start(ObjectStore objects, TlsFiles.Location tls, Capacity capacity) throws IOException {
        Map<String, Authenticator.Key> keys = Map.of(ACCESS_KEY, new Authenticator.Key("onefold", SECRET_KEY));
        return new RunningServer(
                objects,
                new ServerSettings(ANY_PORT, tls, Domains.NONE, keys, null, Duration.ZERO, Duration.ofHours(1)),
                capacity,
                List.of(),
                deletions -> {});
    }

    URI endpoint() {
        return URI.create("http://127.0.0.1:" + server.address().getPort());
    }

    S3ClientBuilder client() {
        return S3Client.builder()
                .endpointOverride(endpoint())
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .credentialsProvider(KEYS)
                .overrideConfiguration(settings -> settings.retryStrategy(AwsRetryStrategy.doNotRetry())
                        .defaultProfileFile(ProfileFile.aggregator().build()));
    }

    String newBucket() throws IOException {
        return objects.createBucket("bucket-" + ++buckets).name();
    }

    /** Stores text through the Java API. */
    ObjectInfo put(String bucket, String key, String text) throws IOException {
        return objects.put(bucket, key, new ByteArrayInputStream(text.getBytes(ISO_8859_1)));
    }

    /** Reads an object through the Java API. */
    String stored(String bucket, String key) throws IOException {
        try (OpenObject object = objects.get(bucket, key);
                InputStream in = object.read()) {
            return new String(in.readAllBytes(), ISO_8859_1);
        }
    }

    RawConnection connect() throws IOException {
        return new RawConnection(server.address());
    }

    RawConnection.Reply send(RawRequest request) throws IOException {
        return send(request.whole());
    }

    RawConnection.Reply send(String request) throws IOException {
        try (RawConnection connection = connect()) {
            return connection.send(request).stopSending().read();
        }
    }

    static byte[] randomBytes(long seed, int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    /** Like {@link #randomBytes}, with one character for each byte. */
    static String randomText(long seed, int length) {
        return new String(randomBytes(seed, length), ISO_8859_1);
    }

    /** The ETag that S3 gives a plain object with these bytes. */
    static String etagOf(byte[] bytes) {
        return '"' + HexFormat.of().formatHex(Md5Utils.computeMD5Hash(bytes)) + '"';
    }

    /** Checks that an SDK call fails with this status and code, such as "404 NoSuchKey". */
    static void assertFails(String outcome, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOfSatisfying(S3Exception.class, e -> {
            assertThat(e.statusCode() + " " + e.awsErrorDetails().errorCode()).isEqualTo(outcome);
            assertThat(e.requestId()).isNotEmpty();
        });
    }

    @Override
    public void close() throws IOException {
        s3.close();
        server.close();
        objects.close();
        store.close();
    }
}
