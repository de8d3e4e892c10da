package io.onefold.core.internal.local;

import io.onefold.core.StoreFullException;
import io.onefold.core.internal.folders.Folder;
import io.onefold.core.internal.folders.Folders;
import io.onefold.core.internal.index.LocalIndex;

/** The room on each disk that data may not take, so that the index can be written, objects deleted and their room collected. */
final class Reserve {
    private static final long BASE_BYTES = 64 << 20;

    /** For the index to merge its files, and for a collection's marks. */
    private static final long BYTES_PER_BLOCK = 20;

    private final Folders folders;
    private final LocalIndex index;
    private final long maxBytes;

    Reserve(Folders folders, LocalIndex index) {
        this.folders = folders;
        this.index = index;
        maxBytes = folders.up().stream()
                        .mapToLong(folder -> folder.device().capacityBytes())
                        .min()
                        .orElse(0)
                / 8;
    }

    long bytes() {
        return Math.min(maxBytes, BASE_BYTES + BYTES_PER_BLOCK * index.packedBlocks());
    }

    void requireUntouched() throws StoreFullException {
        long bytes = bytes();
        for (Folder folder : folders.up()) {
            // A folder that has vanished has no capacity either, and is set aside by the next write to it.
            if (folder.device().freeBytes() < bytes && folder.device().capacityBytes() > 0) {
                throw new StoreFullException("the disk of " + folder + " is full, but for the " + (bytes >> 20)
                        + " MiB that the store needs to keep working: free some space, or delete and collect");
            }
        }
    }
}
