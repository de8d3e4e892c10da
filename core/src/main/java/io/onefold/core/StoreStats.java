package io.onefold.core;

/** How much a store holds. The figures include garbage. Only Onefold implements this interface. */
public interface StoreStats {

    /** The number of distinct blocks. */
    long blocks();

    /** The size of the blobs' distinct blocks, before deltas and compression. */
    long uniqueBytes();

    /** How much smaller than their blocks the deltas are. */
    long deltaSavedBytes();

    /** The size of the store's files, with metadata and the index. */
    long storedBytes();

    /** The room left on the store's disk. */
    long freeBytes();
}
