package io.onefold.core;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.onefold.core.internal.Engine;
import io.onefold.core.internal.EngineMetrics;
import io.onefold.core.internal.Settings;
import io.onefold.core.internal.crypto.Credential;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.fingerprint.ScheduledFingerprints;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.folders.Wishes;
import io.onefold.core.internal.index.RocksDatabase;
import io.onefold.core.internal.schedule.Ledger;
import io.onefold.core.internal.work.MemoryPlan;
import io.onefold.core.spi.FingerprintDevice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Configures and opens a store. Start with {@link Onefold#builder}. */
public final class OnefoldBuilder {

    private final List<Path> directories;
    private @Nullable Erasure erasure;
    private @Nullable Credential credential;
    private boolean createIfMissing = true;
    private @Nullable Chunking chunking;
    private boolean deltas = true;
    private long memoryBytes = MemoryPlan.forThisHeap().totalBytes();
    private @Nullable MeterRegistry registry;
    private @Nullable List<FingerprintDevice> devices;

    OnefoldBuilder(List<Path> directories) {
        this.directories = List.copyOf(directories);
        if (directories.isEmpty()) {
            throw new IllegalArgumentException("a store needs a folder");
        }
        if (directories.stream()
                        .map(path -> path.toAbsolutePath().normalize())
                        .distinct()
                        .count()
                < directories.size()) {
            throw new IllegalArgumentException("a folder is given twice in " + directories);
        }
    }

    /**
     * Codes a new store so that it survives the loss of any {@code parityFragments} of its folders. It needs a folder for
     * each fragment, of which there are at most 32. The store records this, and refuses to open with another code.
     */
    public OnefoldBuilder erasure(int dataFragments, int parityFragments) {
        this.erasure = new Erasure(dataFragments, parityFragments);
        return this;
    }

    /** Encrypts a new store, or unlocks one that is encrypted. Without its secret, nothing of such a store can be read. */
    public OnefoldBuilder encryption(Secret secret) {
        this.credential = Credential.of(secret);
        return this;
    }

    /** Whether a new store is made when every folder is missing or empty, as it is by default. */
    public OnefoldBuilder createIfMissing(boolean create) {
        this.createIfMissing = create;
        return this;
    }

    /**
     * How a new store cuts streams; the default is {@link Chunking#contentDefined()}. The store records it, and refuses
     * to open with another, since data that is cut differently does not deduplicate.
     */
    public OnefoldBuilder chunking(Chunking chunking) {
        this.chunking = requireNonNull(chunking);
        return this;
    }

    /**
     * Whether a new block may be stored as its difference from a similar one, as it is by default. Turning that off makes
     * writes of changed data faster and the store larger. Stored deltas are read either way.
     */
    public OnefoldBuilder deltas(boolean enabled) {
        this.deltas = enabled;
        return this;
    }

    /**
     * The heap to use for caches and read-ahead and write buffers: at least 8 MiB, and by default a quarter of the heap
     * up to 256 MiB. Each open stream needs up to 2 MiB more.
     */
    public OnefoldBuilder memoryBytes(long bytes) {
        if (bytes < MemoryPlan.LEAST_BYTES) {
            throw new IllegalArgumentException("a store needs at least 8 MiB of memory, not " + bytes + " bytes");
        }
        this.memoryBytes = bytes;
        return this;
    }

    /**
     * Computes fingerprints on these devices where that pays; an empty list means on the CPU alone. The caller closes them,
     * after the store. By default the store uses the GPUs that {@code onefold-gpu} finds, if that is on the class path.
     */
    public OnefoldBuilder fingerprintDevices(List<FingerprintDevice> devices) {
        this.devices = List.copyOf(devices);
        return this;
    }

    /** Reports the store's meters to {@code registry}. Only this call needs Micrometer on the class path. */
    public OnefoldBuilder metrics(MeterRegistry registry) {
        this.registry = requireNonNull(registry);
        return this;
    }

    /**
     * Opens the store. It recovers from a crash, and rebuilds a lost index, by itself.
     *
     * @throws NoSuchStoreException if the directory holds no store, and none may be made there
     * @throws StoreLockedException if the store is open already
     * @throws FormatTooNewException if a newer release wrote it
     * @throws ForeignFileException if it holds a file of another store
     * @throws WrongKeyException if the secret is not the store's
     * @throws CorruptDataException if its descriptor is damaged in every folder
     */
    public Onefold open() throws IOException {
        Ledger ledger = new Ledger();
        Engine engine = Engine.open(new Settings(
                directories.stream().<Device>map(FolderDevice::new).toList(),
                new Wishes(createIfMissing, chunking, erasure, credential),
                deltas,
                memoryBytes,
                RocksDatabase.FACTORY,
                keys -> new ScheduledFingerprints(keys, devices, ledger)));
        if (registry != null) {
            EngineMetrics.bind(engine, ledger, registry);
        }
        return engine;
    }
}
