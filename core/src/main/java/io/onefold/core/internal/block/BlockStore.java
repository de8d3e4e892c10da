package io.onefold.core.internal.block;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.fingerprint.FingerprintBackend;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.internal.pack.PackTools;
import io.onefold.core.internal.storage.Storage;
import io.onefold.core.internal.work.MemoryPlan;
import io.onefold.core.internal.work.Workers;
import java.io.IOException;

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

    public FingerprintBackend fingerprints() {
        return fingerprints;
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

    /**
     * Pins all that the open packs refer to, for a collection that cannot read them. Call it after {@link Epochs#begin}: a block
     * that is not pending by then is in the index, or has pins of its own.
     */
    public void showPending(Epochs.Watcher collection) throws IOException {
        for (PendingBlock block : pending.all()) {
            Address address = block.info().address();
            Address base = block.base();
            collection.keep(address);
            if (base != null) {
                collection.keepBase(base);
            }
            try {
                if (block.hasReferences()) {
                    reader.read(address).references().forEach(collection::keep);
                }
            } catch (CorruptDataException e) {
                if (!block.pack().hasEnded() && block.pack().life() == epochs.life()) {
                    throw e;
                }
            }
        }
    }

    public WriteSet newWriteSet() {
        Pins pins = epochs.enter();
        return new WriteSet(
                storage,
                finder,
                pending,
                pins,
                traffic,
                metadata -> new OpenPack(metadata, pins.life(), storage.packs(), pending, workers, stagedBytes));
    }
}
