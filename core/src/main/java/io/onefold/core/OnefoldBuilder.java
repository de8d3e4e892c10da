package io.onefold.core;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.onefold.core.internal.Engine;
import io.onefold.core.internal.EngineMetrics;
import io.onefold.core.internal.Settings;
import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.fingerprint.CpuFingerprints;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Configures and opens a store. Start with {@link Onefold#builder}. */
public final class OnefoldBuilder {
    private static final long MIN_MEMORY_BYTES = 8L << 20;
    private static final long DEFAULT_MAX_MEMORY_BYTES = 256L << 20;

    private final Path directory;
    private boolean createIfMissing = true;
    private @Nullable Chunking chunking;
    private boolean deltas = true;
    private long memoryBytes =
            Math.clamp(Runtime.getRuntime().maxMemory() / 4, MIN_MEMORY_BYTES, DEFAULT_MAX_MEMORY_BYTES);
    private @Nullable MeterRegistry registry;

    OnefoldBuilder(Path directory) {
        this.directory = requireNonNull(directory);
    }

    /** Whether a missing or empty directory becomes a new store, as it does by default. */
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
        if (bytes < MIN_MEMORY_BYTES) {
            throw new IllegalArgumentException("a store needs at least 8 MiB of memory, not " + bytes + " bytes");
        }
        this.memoryBytes = bytes;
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
     * @throws CorruptDataException if its descriptor is damaged
     */
    public Onefold open() throws IOException {
        Engine engine = Engine.open(new Settings(
                directory,
                createIfMissing,
                chunking,
                deltas,
                memoryBytes,
                new FolderDevice(directory),
                new CpuFingerprints()));
        if (registry != null) {
            EngineMetrics.bind(engine, registry);
        }
        return engine;
    }
}
