package io.onefold.core.internal.collect;

import io.onefold.core.Address;
import io.onefold.core.CollectionReport;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.delta.Sketcher;
import io.onefold.core.internal.index.IndexLease;
import io.onefold.core.internal.local.LocalStorage;
import io.onefold.core.internal.work.MemoryPlan;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One collection, in the manner of HYDRAstor's concurrent deletion: reads and writes go on throughout. */
public final class Collector {
    /** The index is compacted at once if this share of its blocks went; otherwise it does that in its own time. */
    private static final int COMPACT_INDEX_DIVISOR = 4;

    private record Report(long liveBlocks, long removedBlocks, long freedBytes, List<String> warnings)
            implements CollectionReport {}

    private final LocalStorage storage;
    private final BlockStore blocks;
    private final Sketcher sketcher;
    private final MemoryPlan memory;
    private final Pace pace;
    private boolean metSuspects;

    public Collector(LocalStorage storage, BlockStore blocks, Sketcher sketcher, MemoryPlan memory, Pace pace) {
        this.storage = storage;
        this.blocks = blocks;
        this.sketcher = sketcher;
        this.memory = memory;
        this.pace = pace;
    }

    public CollectionReport run(Duration patience) throws IOException {
        storage.requireWritable();
        long sealedSequence = storage.index().roots().lastSequence();
        storage.log().sealAll();
        List<String> damagedSegments = storage.log().damagedSegments();
        if (!damagedSegments.isEmpty()) {
            throw new CorruptDataException("nothing is collected, because the damaged " + damagedSegments.getFirst()
                    + " may have named data: check that nothing is missing, and then move that file away");
        }
        boolean tidy = storage.shelf().isTidy();
        try (IndexLease lease = storage.index().lease();
                Compactor compactor = new Compactor(storage, blocks, lease)) {
            Neighbours neighbours = new Neighbours(blocks.finder(), memory.guessStride());
            Tracer tracer = new Tracer(blocks, lease, memory.walkBytes(), pace, neighbours);
            PinGate gate = new PinGate(tracer, lease, memory.walkBytes() / 16);
            Sweeper sweeper = new Sweeper(storage, lease, tracer.marks(), gate, compactor, pace, memory.packBytes());
            boolean exposed;
            blocks.epochs().begin(gate);
            try {
                mark(tracer, gate, patience);
                exposed = storage.shelf().redundancy().owesRepairs();
                sweeper.removeDeadPacks(exposed);
                if (!exposed) {
                    sweeper.unchain(new Unchainer(storage, blocks, sketcher, lease, tracer.marks(), compactor));
                    sweeper.compactSparsePacks();
                    sweeper.forgetLostPacks();
                }
            } finally {
                blocks.epochs().end();
            }
            if (!exposed && !metSuspects) {
                lease.whileValid(storage::removeUnreadablePacks);
            }
            if (!exposed && tidy && storage.shelf().isTidy() && sweeper.damagedPacks() == 0) {
                lease.setCleanSequence(sealedSequence);
            }
            if (sweeper.removedBlocks() * COMPACT_INDEX_DIVISOR
                            > storage.index().packedBlocks()
                    && storage.index().sizeBytes() < storage.folders().freeBytes()) {
                pace.begin("compacting the index", 0, "");
                lease.compact();
            }
            return new Report(
                    tracer.liveBlocks(),
                    sweeper.removedBlocks(),
                    compactor.freedBytes(),
                    warnings(exposed, sweeper.damagedPacks()));
        }
    }

    private void mark(Tracer tracer, PinGate gate, Duration patience) throws IOException {
        long deadlineNanos = System.nanoTime() + Math.min(TimeUnit.NANOSECONDS.convert(patience), Long.MAX_VALUE / 2);
        tracer.traceRoots(storage.index(), new Obstacles(true));
        pace.begin("waiting for earlier reads and writes", 0, "");
        pace.waitWhile(blocks.epochs()::hasOlderSessions, deadlineNanos);
        blocks.epochs().expireOlderSessions();
        blocks.epochs().beginSweep();
        gate.trace(new Obstacles(false));
    }

    /** Whatever hides references ends the collection. Under a pin, a block that is gone belongs to a write that failed. */
    private final class Obstacles implements Tracer.Faults {
        private final boolean underRoots;

        Obstacles(boolean underRoots) {
            this.underRoots = underRoots;
        }

        @Override
        public void missing(Address block) throws CorruptDataException {
            if (underRoots) {
                throw stop(new CorruptDataException("block " + block + " is missing from the store"));
            }
        }

        @Override
        public void unreadable(Address block, CorruptDataException cause) throws IOException {
            if (underRoots
                    || !blocks.finder().findEvery(List.of(block)).getFirst().isEmpty()) {
                throw stop(cause);
            }
        }

        @Override
        public void suspect(Address block) {
            metSuspects = true;
        }

        private static CorruptDataException stop(CorruptDataException cause) {
            return new CorruptDataException(
                    "nothing is collected, because " + cause.getMessage()
                            + ": verify the store, and delete or store again what is damaged",
                    cause);
        }
    }

    private static List<String> warnings(boolean exposed, long damagedPacks) {
        List<String> warnings = new ArrayList<>();
        if (exposed) {
            warnings.add("repairs are owed, so only packs that are all garbage were deleted");
        }
        if (damagedPacks > 0) {
            warnings.add(damagedPacks + " damaged packs stay, since data in them is needed: verify the store");
        }
        return warnings;
    }
}
