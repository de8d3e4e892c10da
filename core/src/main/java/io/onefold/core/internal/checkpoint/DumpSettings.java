package io.onefold.core.internal.checkpoint;

import io.onefold.core.Maintenance;
import java.util.function.Consumer;

/**
 * How a dump looks for duplicates.
 *
 * @param frequentChunks the paper's F
 * @param shuffles whether partners are chosen by load; only measurements turn that off
 */
public record DumpSettings(
        int chunkBytes, int frequentChunks, boolean shuffles, Consumer<Maintenance.Progress> watcher) {
    public static final DumpSettings DEFAULT = new DumpSettings(16 << 10, 1 << 17, true, progress -> {});

    public DumpSettings {
        if (chunkBytes < 4 << 10 || chunkBytes > 1 << 20 || Integer.bitCount(chunkBytes) != 1) {
            throw new IllegalArgumentException(
                    "a chunk's size is a power of two from 4 KiB to 1 MiB, not " + chunkBytes + " bytes");
        }
        if (frequentChunks < 0 || frequentChunks > 16_000_000) {
            throw new IllegalArgumentException(
                    "the number of frequent chunks is from 0 to 16 million, not " + frequentChunks);
        }
    }
}
