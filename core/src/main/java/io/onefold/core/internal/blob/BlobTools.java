package io.onefold.core.internal.blob;

import io.onefold.core.Chunking;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.block.Planner;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.delta.DeltaPlanner;
import io.onefold.core.internal.pack.PackTools;
import io.onefold.core.internal.scan.Scanner;
import io.onefold.core.internal.work.BufferPool;
import io.onefold.core.internal.work.MemoryBudget;
import io.onefold.core.internal.work.MemoryPlan;
import io.onefold.core.internal.work.Workers;

/** What all of a store's blob streams share. */
public record BlobTools(
        BlockStore blocks,
        Planner planner,
        Chunking chunking,
        Scanner scanner,
        Workers workers,
        BufferPool writeBuffers,
        MemoryBudget readAhead,
        KnownPrefixes knownPrefixes) {

    public static BlobTools over(
            BlockStore blocks, boolean deltas, Chunking chunking, Keyring keys, PackTools tools, MemoryPlan memory) {
        Planner planner = deltas ? new DeltaPlanner(blocks, tools.codec(), tools.scanner(), keys) : blocks.planner();
        BufferPool writeBuffers = new BufferPool(batchBytes(chunking), memory.writeBufferBytes());
        return new BlobTools(
                blocks,
                planner,
                chunking,
                tools.scanner(),
                tools.workers(),
                writeBuffers,
                new MemoryBudget(memory.readAheadBytes()),
                new KnownPrefixes(memory.knownPrefixBytes()));
    }

    /** Just under 1 MiB, so that an array with its header fills one of the collector's regions and not two. */
    private static int batchBytes(Chunking chunking) {
        return Math.max((1 << 20) - 64, BlobWriter.minBufferBytes(chunking));
    }
}
