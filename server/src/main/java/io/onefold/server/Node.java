package io.onefold.server;

import io.onefold.objects.ObjectStore;
import io.onefold.s3.S3Server;
import io.onefold.server.internal.admin.AdminAccess;
import io.onefold.server.internal.admin.AdminServer;
import io.onefold.server.internal.admin.Urls;
import io.onefold.server.internal.log.AuditLog;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.node.History;
import io.onefold.server.internal.storage.EmbeddedStorage;
import io.onefold.server.internal.upkeep.Schedule;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A running node: a store, its S3 endpoint and its admin port. It is what {@code onefold serve} runs.
 *
 * <pre>{@code
 * try (Node node = Node.builder(Path.of("backups")).credentials(accessKey, secretKey).start()) {
 *     // S3 clients can now use node.s3Url(), and this application node.objects().
 * }
 * }</pre>
 */
public final class Node implements AutoCloseable {
    private final DataFolders folders;
    private final Schedule schedule;
    private final History history;
    private final AuditLog audit;
    private final ObjectStore objects;
    private final EmbeddedStorage storage;
    private final S3Server s3;
    private final URI s3Url;
    private final AdminServer admin;
    private final @Nullable Path credentialsFile;
    private final AtomicBoolean closed = new AtomicBoolean();

    Node(
            DataFolders folders,
            EmbeddedStorage storage,
            ObjectStore objects,
            S3Server s3,
            URI s3Url,
            AdminServer admin,
            Schedule schedule,
            History history,
            AuditLog audit,
            @Nullable Path credentialsFile) {
        this.folders = folders;
        this.objects = objects;
        this.schedule = schedule;
        this.history = history;
        this.audit = audit;
        this.storage = storage;
        this.s3 = s3;
        this.s3Url = s3Url;
        this.admin = admin;
        this.credentialsFile = credentialsFile;
    }

    /** Starts to configure a node for the store in {@code directory}, which is created if it is missing or empty. */
    public static NodeBuilder builder(Path directory) {
        return builder(List.of(directory));
    }

    /** Starts to configure a node for the store that is {@linkplain NodeBuilder#erasure coded} over these folders, in any order. */
    public static NodeBuilder builder(List<Path> directories) {
        return new NodeBuilder(directories);
    }

    /** The S3 endpoint, with the port that it really has. */
    public URI s3Url() {
        return s3Url;
    }

    /** Where the console, health, metrics and the admin API are, with the port that they really have. */
    public URI adminUrl() {
        return Urls.of(admin.address());
    }

    /** The node's objects, for use without the network. The node closes them. */
    public ObjectStore objects() {
        return objects;
    }

    /** The file that holds the S3 keys, if the builder was given none. Each of the store's folders has a copy. */
    public Optional<Path> credentialsFile() {
        return Optional.ofNullable(credentialsFile);
    }

    /**
     * Ends any collection, check or repair, refuses new requests, gives those in flight 30 seconds to finish, and lets go
     * of the store. Closing again does nothing.
     */
    @Override
    public void close() throws IOException {
        if (closed.getAndSet(true)) {
            return;
        }
        // While the store is held, since afterwards the file could be the next server's, and once no repair can rewrite
        // it.
        Closeable accessFiles = () -> folders.delete(AdminAccess.FILE);
        try (audit;
                storage;
                accessFiles;
                history;
                admin;
                s3;
                schedule) {
            admin.refuseNewRequests();
            storage.caretaker().stop();
        }
    }
}
