package io.onefold.server;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Onefold;
import io.onefold.core.OnefoldBuilder;
import io.onefold.core.StoreLockedException;
import io.onefold.objects.ObjectStore;
import io.onefold.s3.S3Server;
import io.onefold.server.internal.admin.AdminServer;
import io.onefold.server.internal.admin.Metrics;
import io.onefold.server.internal.admin.Urls;
import io.onefold.server.internal.node.Credentials;
import io.onefold.server.internal.storage.EmbeddedStorage;
import io.onefold.server.internal.storage.Storage;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Configures and starts a node. Start with {@link Node#builder}. */
public final class NodeBuilder {
    private final Path directory;
    private InetSocketAddress s3Address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 9000);
    private InetSocketAddress adminAddress = new InetSocketAddress(InetAddress.getLoopbackAddress(), 9001);
    private @Nullable Credentials credentials;
    private boolean deltas = true;

    NodeBuilder(Path directory) {
        this.directory = requireNonNull(directory);
    }

    /** Where S3 listens; the default is 127.0.0.1:9000. Port 0 picks a free one. */
    public NodeBuilder listen(InetSocketAddress address) {
        this.s3Address = requireResolved(address);
        return this;
    }

    /** Where health, metrics and the admin API listen; the default is 127.0.0.1:9001. Port 0 picks a free one. */
    public NodeBuilder adminListen(InetSocketAddress address) {
        this.adminAddress = requireResolved(address);
        return this;
    }

    /**
     * The keys of the first S3 user, which are not written to disk. Without them, the first start generates a pair into
     * the {@linkplain Node#credentialsFile credentials file}, and later starts read it.
     */
    public NodeBuilder credentials(String accessKey, String secretKey) {
        this.credentials = new Credentials(accessKey, secretKey);
        return this;
    }

    /** As {@link OnefoldBuilder#deltas}, for all that is written through this node. */
    public NodeBuilder deltas(boolean enabled) {
        this.deltas = enabled;
        return this;
    }

    /**
     * Opens the store and starts both listeners. If this throws, nothing is left open.
     *
     * @throws StoreLockedException if the store is open already
     * @throws BindException if an address is in use, not allowed or not this machine's
     */
    public Node start() throws IOException {
        Metrics metrics = new Metrics();
        EmbeddedStorage storage =
                EmbeddedStorage.open(Onefold.builder(directory).deltas(deltas).metrics(metrics.registry()));
        S3Server s3 = null;
        AdminServer admin = null;
        try {
            Path keysFile = Credentials.fileIn(directory);
            s3 = startS3(
                    storage.objectStore(),
                    credentials == null ? Credentials.loadOrGenerate(keysFile) : credentials,
                    metrics);
            admin = startAdmin(storage, metrics);
            admin.access().writeTo(directory);
            return new Node(directory, storage, s3, admin, credentials == null ? keysFile : null);
        } catch (IOException | RuntimeException | Error e) {
            try (storage;
                    AdminServer startedAdmin = admin;
                    S3Server startedS3 = s3) {
                throw e;
            }
        }
    }

    private S3Server startS3(ObjectStore objects, Credentials keys, Metrics metrics) throws IOException {
        try {
            return S3Server.builder(objects)
                    .listen(s3Address)
                    .credentials(keys.accessKey(), keys.secretKey())
                    .metrics(metrics.registry())
                    .start();
        } catch (SocketException e) {
            throw cannotListen("S3", s3Address, "--listen", e);
        }
    }

    private AdminServer startAdmin(Storage storage, Metrics metrics) throws IOException {
        try {
            return new AdminServer(adminAddress, storage, metrics);
        } catch (SocketException e) {
            throw cannotListen("the admin API", adminAddress, "--admin-listen", e);
        }
    }

    private static BindException cannotListen(
            String listener, InetSocketAddress address, String flag, IOException cause) {
        BindException failure = new BindException(
                listener + " cannot listen on " + Urls.of(address).getAuthority() + " (" + cause.getMessage()
                        + "); choose another address with " + flag);
        failure.initCause(cause);
        return failure;
    }

    private static InetSocketAddress requireResolved(InetSocketAddress address) {
        if (address.isUnresolved()) {
            throw new IllegalArgumentException("the host " + address.getHostString() + " has no known address");
        }
        return address;
    }
}
