package io.onefold.core.internal.pack;

import io.onefold.core.internal.compress.Codec;
import io.onefold.core.internal.scan.Scanner;
import io.onefold.core.internal.work.BufferPool;
import io.onefold.core.internal.work.MemoryPlan;
import io.onefold.core.internal.work.Workers;

/** What all of a store's pack encoders share. */
public record PackTools(Codec codec, Scanner scanner, Workers workers, BufferPool frameBuffers, long packBytes)
        implements AutoCloseable {
    /** Room for a frame that is nearly full and one more chunk. */
    private static final int FRAME_BUFFER_BYTES = PackStyle.BULK.frameBytes() + (96 << 10);

    public PackTools(MemoryPlan memory) {
        this(memory, new Workers());
    }

    public PackTools(MemoryPlan memory, Workers workers) {
        this(
                new Codec(),
                Scanner.fastest(),
                workers,
                new BufferPool(FRAME_BUFFER_BYTES, memory.frameBufferBytes()),
                memory.packBytes());
    }

    @Override
    public void close() {
        workers.close();
        codec.close();
    }
}
