package io.onefold.core.internal.block;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.fingerprint.FingerprintBackend;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.PlainBlock;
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
    private final Epochs epochs = new Epochs();
    private final long stagedBytes;
    private final BlockFinder finder;
    private final Planner planner;
    private final FingerprintBackend fingerprints;
    private final BlockReader reader;

    public BlockStore(Storage storage, FingerprintBackend fingerprints, PackTools tools, MemoryPlan memory) {
        this.storage = storage;
        this.fingerprints = fingerprints;
        this.workers = tools.workers();
        stagedBytes = memory.stagedBytes();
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

    /** Checks that a block's body has the address that it is stored under. */
    public void requireFingerprint(Located block, Bytes body) throws CorruptDataException {
        BlockInfo info = block.info();
        if (!fingerprints
                .fingerprintOnCpu(new PlainBlock(info.kind(), info.referenceCount(), body))
                .equals(info.address())) {
            CorruptDataException damage = new CorruptDataException("block " + info.address() + " in pack "
                    + block.copy().place().pack() + " does not match its fingerprint");
            finder.reportDamage(block.copy(), damage);
            throw damage;
        }
    }

    public Epochs epochs() {
        return epochs;
    }

    public WriteSet newWriteSet() {
        return new WriteSet(
                storage,
                finder,
                pending,
                epochs.enter(),
                traffic,
                metadata -> new OpenPack(metadata, storage.packs(), pending, workers, stagedBytes));
    }
}
