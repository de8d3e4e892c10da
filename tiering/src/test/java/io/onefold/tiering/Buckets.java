package io.onefold.tiering;

import io.onefold.core.Onefold;
import io.onefold.objects.ObjectStore;
import io.onefold.s3.S3Server;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.cloud.CloudAddress;
import io.onefold.tiering.internal.cloud.S3Cloud;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** Empty prefixes in a real bucket: of an Onefold server in this process, or of the server at -Dtier.endpoint. */
final class Buckets {
    private static final String BUCKET = "tier-" + UUID.randomUUID();
    private static final AtomicInteger PREFIXES = new AtomicInteger();
    private static final String ENDPOINT =
            Optional.ofNullable(System.getProperty("tier.endpoint")).orElseGet(Buckets::serve);

    /** One client for all, since making one takes long. */
    private static final Cloud WHOLE = new S3Cloud(new CloudAddress(BUCKET, "", ENDPOINT), null);

    static {
        try (S3Client s3 = S3Client.builder()
                .region(Region.US_EAST_1)
                .endpointOverride(URI.create(ENDPOINT))
                .forcePathStyle(true)
                .build()) {
            s3.createBucket(request -> request.bucket(BUCKET));
        }
    }

    private Buckets() {}

    private static String serve() {
        try {
            Onefold store = Onefold.builder(Files.createTempDirectory(Path.of("target"), "cloud"))
                    .deltas(false)
                    .open();
            S3Server server = S3Server.builder(ObjectStore.open(store))
                    .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                    .credentials(System.getenv("AWS_ACCESS_KEY_ID"), System.getenv("AWS_SECRET_ACCESS_KEY"))
                    .start();
            return "http://127.0.0.1:" + server.address().getPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static CloudAddress address() {
        return new CloudAddress(BUCKET, "tier " + PREFIXES.incrementAndGet() + "/", ENDPOINT);
    }

    /** In memory, unless a server has been named. */
    static SpyCloud forManyRequests() {
        return System.getProperty("tier.endpoint") == null ? new SpyCloud(new MemoryCloud(), "") : fresh();
    }

    static SpyCloud fresh() {
        return new SpyCloud(WHOLE, address().prefix());
    }
}
