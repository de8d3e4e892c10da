package io.onefold.core.checkpoint;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Maintenance;
import io.onefold.core.NoSuchBlobException;
import io.onefold.core.Onefold;
import io.onefold.core.internal.Engine;
import io.onefold.core.internal.checkpoint.BufferState;
import io.onefold.core.internal.checkpoint.DumpSettings;
import io.onefold.core.internal.checkpoint.FileState;
import io.onefold.core.internal.checkpoint.Operations;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * One rank's handle on a job's checkpoints. All ranks call the same method with the same arguments, each with its own store and
 * state, and one thread at a time.
 *
 * <pre>{@code
 * Checkpoints checkpoints = Checkpoints.on(store, ranks);
 * checkpoints.dump("step-1000", List.of(weights, moments), 3);
 * List<ByteBuffer> state = checkpoints.restore("step-1000").buffers();
 * }</pre>
 *
 * <p>A call that fails on one rank {@linkplain Collectives#abort aborts} the job's collectives, so that it fails on all. They stay
 * usable only after what all ranks see at once: a name that does not exist, or arguments that differ.
 */
public final class Checkpoints {
    private final Engine store;
    private final Collectives ranks;
    private final DumpSettings settings;

    private Checkpoints(Engine store, Collectives ranks, DumpSettings settings) {
        this.store = store;
        this.ranks = ranks;
        this.settings = settings;
    }

    /** Keeps this rank's part in {@code store}. The caller closes both arguments when it is done. */
    public static Checkpoints on(Onefold store, Collectives ranks) {
        if (!(store instanceof Engine engine)) {
            throw new IllegalArgumentException(
                    "this store does not come from Onefold: " + store.getClass().getName());
        }
        return new Checkpoints(engine, requireNonNull(ranks), DumpSettings.DEFAULT);
    }

    /** The same, but cutting state into chunks of this size: a power of two from 4 KiB to 1 MiB, and 16 KiB by default. */
    public Checkpoints withChunkBytes(int bytes) {
        return new Checkpoints(
                store,
                ranks,
                new DumpSettings(bytes, settings.frequentChunks(), settings.shuffles(), settings.watcher()));
    }

    /**
     * The same, but looking on other ranks for this many of the most frequent chunks, the paper's F: 131,072 by default, and at
     * most 16 million. Any other new chunk is copied as if only its rank had it.
     */
    public Checkpoints withFrequentChunks(int count) {
        return new Checkpoints(
                store, ranks, new DumpSettings(settings.chunkBytes(), count, settings.shuffles(), settings.watcher()));
    }

    /** The same, but telling {@code watcher} how far this rank is with each stage of a dump or restore, on the caller's thread. */
    public Checkpoints watched(Consumer<Maintenance.Progress> watcher) {
        return new Checkpoints(
                store,
                ranks,
                new DumpSettings(
                        settings.chunkBytes(),
                        settings.frequentChunks(),
                        settings.shuffles(),
                        requireNonNull(watcher)));
    }

    /**
     * Saves the bytes that remain in the buffers, on {@code copies} ranks, in place of any checkpoint of that name. It is committed
     * on all ranks or on none. The buffers must not change meanwhile, and their positions stay as they are.
     *
     * @param name any text of 1 to 255 bytes in UTF-8
     */
    public DumpReport dump(String name, List<ByteBuffer> buffers, int copies) throws IOException {
        return Operations.dump(store, ranks, settings, name, copies, () -> new BufferState(buffers));
    }

    /** Like {@link #dump(String, List, int)}, for a file, which counts as buffers of 1 GiB. */
    public DumpReport dump(String name, Path file, int copies) throws IOException {
        return Operations.dump(store, ranks, settings, name, copies, () -> FileState.toRead(file));
    }

    /**
     * Returns this rank's state in new buffers on the heap, and makes any missing copies of the checkpoint again. It works when all
     * but one copy of everything is lost; give a rank whose store is lost a new, empty one.
     *
     * @throws NoSuchBlobException if there is no such checkpoint
     */
    public Restored restore(String name) throws IOException {
        return restore(name, ByteBuffer::allocate);
    }

    /** Like {@link #restore(String)}, into the buffers that {@code allocator} gives for each size in turn. */
    public Restored restore(String name, IntFunction<ByteBuffer> allocator) throws IOException {
        return Operations.restore(store, ranks, settings, name, sizes -> BufferState.allocate(sizes, allocator));
    }

    /** Like {@link #restore(String)}, into a file that takes the place of {@code file} once all ranks have their state. */
    public Restored restore(String name, Path file) throws IOException {
        return Operations.restore(store, ranks, settings, name, sizes -> FileState.toWrite(file, sizes));
    }

    /** The job's checkpoints, the oldest first. */
    public List<CheckpointInfo> list() throws IOException {
        return Operations.list(store, ranks);
    }

    /** Deletes a checkpoint, and returns whether it was there. The stores' next {@linkplain Maintenance#collect() collection} frees its room. */
    public boolean delete(String name) throws IOException {
        return Operations.delete(store, ranks, name);
    }
}
