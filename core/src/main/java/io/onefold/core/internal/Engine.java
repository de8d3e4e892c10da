package io.onefold.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.Address;
import io.onefold.core.Blob;
import io.onefold.core.BlobInput;
import io.onefold.core.BlobOutput;
import io.onefold.core.Block;
import io.onefold.core.CorruptDataException;
import io.onefold.core.Maintenance;
import io.onefold.core.NoSuchBlobException;
import io.onefold.core.Onefold;
import io.onefold.core.Protection;
import io.onefold.core.RootChange;
import io.onefold.core.Session;
import io.onefold.core.StoreStats;
import io.onefold.core.internal.blob.BlobTools;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.block.Traffic;
import io.onefold.core.internal.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A store over any {@link Storage}: its sessions, and named blobs on top of them. */
public final class Engine implements Onefold {
    private static final String BLOB_ROOTS = "blob/";
    private static final int MAX_NAME_BYTES = 1024;

    private final Storage storage;
    private final BlobTools blobTools;
    private final Supplier<Protection> protection;
    private final Supplier<StoreIdentity> identity;
    private final Maintenance maintenance;
    private final Closeable parts;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile Runnable afterClose = () -> {};

    /** Closing {@code parts} ends the maintenance under way, and closes the storage. */
    public Engine(
            Storage storage,
            BlobTools blobTools,
            Supplier<Protection> protection,
            Supplier<StoreIdentity> identity,
            Function<Engine, Maintenance> maintenance,
            Closeable parts) {
        this.storage = storage;
        this.blobTools = blobTools;
        this.protection = protection;
        this.identity = identity;
        this.parts = parts;
        this.maintenance = maintenance.apply(this);
    }

    /** Opens a store on one machine. */
    public static Engine open(Settings settings) throws IOException {
        return LocalStore.open(settings);
    }

    @Override
    public long put(String name, InputStream source) throws IOException {
        String root = rootOf(name);
        try (Session session = session()) {
            BlobOutput output = session.newBlob();
            output.transferFrom(source);
            Blob blob = output.finish();
            session.renew();
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            List<Address> references = new ArrayList<>();
            blob.encode(bytes, references);
            swap(session, root, session.write(new Block(references, ByteBuffer.wrap(bytes.toByteArray()))));
            return blob.size();
        }
    }

    @Override
    public BlobInput get(String name, long offset, long length) throws IOException {
        if (offset < 0 || length < 0) {
            throw new IllegalArgumentException(
                    "a range cannot have the offset " + offset + " and the length " + length);
        }
        EngineSession session = session();
        try {
            Blob blob = find(session, name)
                    .orElseThrow(() -> new NoSuchBlobException("nothing is stored under the name " + name));
            long start = Math.min(offset, blob.size());
            return session.readAndClose(blob, start, Math.min(length, blob.size() - start));
        } catch (IOException | RuntimeException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public OptionalLong size(String name) throws IOException {
        try (Session session = session()) {
            return find(session, name).stream().mapToLong(Blob::size).findAny();
        }
    }

    @Override
    public boolean delete(String name) throws IOException {
        try (Session session = session()) {
            return swap(session, rootOf(name), null);
        }
    }

    @Override
    public List<String> list(String prefix, String after, int limit) throws IOException {
        if (limit < 0) {
            throw new IllegalArgumentException("the limit cannot be " + limit);
        }
        requireOpen();
        return storage.roots().list(BLOB_ROOTS + prefix, BLOB_ROOTS + after, limit).stream()
                .map(root -> root.substring(BLOB_ROOTS.length()))
                .toList();
    }

    boolean isReadable(String name) throws IOException {
        try (Session session = session()) {
            Optional<Blob> blob = find(session, name);
            if (blob.isPresent()) {
                session.check(blob.get());
            }
            return true;
        } catch (CorruptDataException e) {
            return false;
        }
    }

    private static Optional<Blob> find(Session session, String name) throws IOException {
        Optional<Address> address = session.root(rootOf(name));
        if (address.isEmpty()) {
            return Optional.empty();
        }
        Block block = session.read(List.of(address.get())).getFirst();
        return Optional.of(Blob.decode(block.bytes(), block.references().iterator()));
    }

    /** Sets a root whatever it names now, and returns whether it existed. */
    private static boolean swap(Session session, String root, @Nullable Address target) throws IOException {
        while (true) {
            Address current = session.root(root).orElse(null);
            if ((current == null && target == null) || session.commit(List.of(new RootChange(root, current, target)))) {
                return current != null;
            }
        }
    }

    private static String rootOf(String name) {
        if (name.isEmpty() || !UTF_8.newEncoder().canEncode(name) || name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw new IllegalArgumentException("a name must be valid text of 1 to 1,024 bytes in UTF-8");
        }
        return BLOB_ROOTS + name;
    }

    @Override
    public EngineSession session() {
        requireOpen();
        return new EngineSession(blobTools, storage.roots());
    }

    @Override
    public StoreStats stats() throws IOException {
        requireOpen();
        return storage.stats();
    }

    @Override
    public Protection protection() {
        return protection.get();
    }

    @Override
    public Maintenance maintenance() {
        return maintenance;
    }

    boolean isClosed() {
        return closed.get();
    }

    public StoreIdentity identity() {
        return identity.get();
    }

    /** For the cloud tier, which copies blocks as they are stored. */
    public BlockStore blocks() {
        return blobTools.blocks();
    }

    public Traffic traffic() {
        return blobTools.blocks().traffic();
    }

    void afterClose(Runnable action) {
        afterClose = action;
    }

    private void requireOpen() {
        if (closed.get()) {
            throw new IllegalStateException("the store is closed");
        }
    }

    @Override
    public void close() throws IOException {
        if (closed.compareAndSet(false, true)) {
            afterClose.run();
            parts.close();
        }
    }
}
