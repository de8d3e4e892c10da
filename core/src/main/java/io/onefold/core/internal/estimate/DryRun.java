package io.onefold.core.internal.estimate;

import io.onefold.core.Chunking;
import io.onefold.core.StoreStats;
import io.onefold.core.internal.blob.BlobTools;
import io.onefold.core.internal.blob.BlobWriter;
import io.onefold.core.internal.blob.Extent;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.block.WriteSet;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.fingerprint.CpuFingerprints;
import io.onefold.core.internal.pack.PackTools;
import io.onefold.core.internal.storage.Figures;
import io.onefold.core.internal.work.MemoryPlan;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The write path of a store, joined over a {@link DryStorage}. */
public final class DryRun implements AutoCloseable {
    private static final long MAX_PIPELINE_BYTES = 256 << 20;

    /** About what an object's key, ETag, time and handle take. */
    private static final int BYTES_PER_FILE = 100;

    private final PackTools tools;
    private final Originals originals;
    private final DryStorage storage;
    private final BlobTools blobs;
    private long entryBytes;

    public DryRun(boolean deltas, long memoryBytes) {
        MemoryPlan pipeline = new MemoryPlan(Math.min(memoryBytes / 4, MAX_PIPELINE_BYTES));
        tools = new PackTools(pipeline);
        originals = new Originals(tools.codec(), memoryBytes / 4);
        storage = new DryStorage(tools, originals, memoryBytes / 2);
        BlockStore blocks = new BlockStore(storage, new CpuFingerprints(Keyring.NONE), tools, pipeline);
        blobs = BlobTools.over(blocks, deltas, Chunking.contentDefined(), Keyring.NONE, tools, pipeline);
    }

    /** {@code file} is where the same bytes can be read again, if anywhere. */
    public void add(InputStream source, @Nullable Path file) throws IOException {
        try (WriteSet writes = blobs.blocks().newWriteSet();
                BlobWriter writer = new BlobWriter(blobs, writes, closed -> {})) {
            if (file != null) {
                writer.beforeWholeBlock((address, offset) -> originals.expect(address, file, offset));
            }
            writer.transferFrom(source);
            entryBytes += BYTES_PER_FILE + (writer.finish() instanceof Extent.Literal inline ? inline.size() : 0);
            writes.commit(List.of(), List.of());
        } finally {
            originals.expectNothing();
        }
    }

    public long givenBytes() {
        return blobs.blocks().traffic().givenBytes().sum();
    }

    public StoreStats stats() throws IOException {
        StoreStats blocks = storage.stats();
        return new Figures(
                blocks.blocks(), blocks.uniqueBytes(), blocks.deltaSavedBytes(), blocks.storedBytes() + entryBytes, 0);
    }

    public boolean isPessimistic() {
        return storage.index().hasForgotten();
    }

    @Override
    public void close() {
        tools.close();
    }
}
