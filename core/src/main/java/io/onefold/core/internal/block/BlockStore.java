package io.onefold.core.internal.block;

import io.onefold.core.internal.fingerprint.FingerprintBackend;
import io.onefold.core.internal.pack.PackTools;
import io.onefold.core.internal.storage.Storage;
import io.onefold.core.internal.work.MemoryPlan;
import io.onefold.core.internal.work.Workers;

/** The parts of the block store, joined over one {@link Storage}. */
public final class BlockStore {
    private final Storage storage;
    private final Workers workers;
    private final PendingBlocks pending = new PendingBlocks();
    private final Traffic traffic = new Traffic();
    private final BlockFinder finder;
    private final Planner planner;
    private final BlockReader reader;

    public BlockStore(Storage storage, FingerprintBackend fingerprints, PackTools tools, MemoryPlan memory) {
        this.storage = storage;
        this.workers = tools.workers();
        finder = new BlockFinder(storage, pending);
        reader = new BlockReader(finder, tools.codec(), workers, memory.frameCacheBytes());
        planner = new ExactPlanner(fingerprints, finder);
    }

    public BlockFinder finder() {
        return finder;
    }

    /** Plans without deltas. */
    public Planner planner() {
        return planner;
    }

    public BlockReader reader() {
        return reader;
    }

    public Traffic traffic() {
        return traffic;
    }

    public WriteSet newWriteSet() {
        return new WriteSet(storage, pending, workers, traffic);
    }
}
