package io.onefold.s3;

import io.onefold.objects.ObjectStore;
import java.net.InetSocketAddress;

/**
 * A running S3 endpoint. Only Onefold implements this interface.
 *
 * <pre>{@code
 * try (Onefold store = Onefold.builder(Path.of("backups")).open();
 *         ObjectStore objects = ObjectStore.open(store);
 *         S3Server server = S3Server.builder(objects).credentials(accessKey, secretKey).start()) {
 *     // S3 clients can now use http://127.0.0.1:9000, with buckets in the path.
 * }
 * }</pre>
 */
public interface S3Server extends AutoCloseable {

    /** Starts to configure a server for {@code objects}. */
    static S3ServerBuilder builder(ObjectStore objects) {
        return new S3ServerBuilder(objects);
    }

    /** Where the server listens, with the port that was chosen if 0 was asked for. */
    InetSocketAddress address();

    /**
     * Stops accepting, gives the requests in flight the {@linkplain S3ServerBuilder#gracePeriod grace period} to finish,
     * and then cuts off the rest. The object store stays open, and closing again does nothing.
     */
    @Override
    void close();
}
