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
import io.onefold.core.Secret;
import io.onefold.core.Session;
import io.onefold.core.StoreStats;
import io.onefold.core.internal.blob.BlobTools;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.block.Traffic;
import io.onefold.core.internal.check.Turns;
import io.onefold.core.internal.crypto.Credential;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.delta.Sketcher;
import io.onefold.core.internal.fingerprint.FingerprintBackend;
import io.onefold.core.internal.folders.Membership;
import io.onefold.core.internal.local.LocalStorage;
import io.onefold.core.internal.pack.PackTools;
import io.onefold.core.internal.work.MemoryPlan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Joins the parts of a store, and keeps named blobs on top of them. */
public final class Engine implements Onefold {
    private static final String BLOB_ROOTS = "blob/";
    private static final int MAX_NAME_BYTES = 1024;

    private final Membership membership;
    private final PackTools packTools;
    private final LocalStorage storage;
    private final EngineMaintenance maintenance;
    private final BlobTools blobTools;
    private final FingerprintBackend fingerprints;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile Runnable afterClose = () -> {};

    private Engine(Membership membership, PackTools tools, Settings settings, Function<Secret, Credential> credentials)
            throws IOException {
        this.membership = membership;
        this.packTools = tools;
        MemoryPlan memory = new MemoryPlan(settings.memoryBytes());
        Keyring keys = membership.keys();
        storage = new LocalStorage(membership, settings.databases(), tools, memory);
        fingerprints = settings.fingerprints().apply(keys);
        BlockStore blocks = new BlockStore(storage, fingerprints, tools, memory);
        blobTools = BlobTools.over(blocks, settings.deltas(), membership.chunking(), keys, tools, memory);
        maintenance = new EngineMaintenance(
                new EngineMaintenance.Parts(
                        this,
                        membership,
                        storage,
                        blocks,
                        new Sketcher(tools.scanner(), keys),
                        memory,
                        credentials,
                        new Turns(),
                        new Turns(),
                        new AtomicInteger()),
                1);
    }

    /** {@code credentials} looks into a secret, which only the public package can. */
    public static Engine open(Settings settings, Function<Secret, Credential> credentials) throws IOException {
        PackTools tools = new PackTools(
                new MemoryPlan(settings.memoryBytes()), settings.workers().get());
        Membership membership = null;
        try {
            membership = Membership.open(settings.devices(), settings.wishes(), tools.workers(), settings.entropy());
            return new Engine(membership, tools, settings, credentials);
        } catch (IOException | RuntimeException | Error e) {
            tools.close();
            if (membership != null) {
                membership.close();
            }
            throw e;
        }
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
        return ProtectionNow.of(storage, membership.keys());
    }

    @Override
    public Maintenance maintenance() {
        return maintenance;
    }

    boolean isClosed() {
        return closed.get();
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
            maintenance.awaitStop();
            try (membership;
                    packTools;
                    storage) {
                // Packs that are being finished need the index.
                packTools.workers().close();
                fingerprints.close();
            }
        }
    }
}
