package io.onefold.server.internal.storage;

/**
 * How much a store holds. Each component is a key of {@code stats --json} and of the admin API.
 *
 * @param noncurrentVersions these include delete markers
 * @param givenBytes the sum of the sizes of the objects and their other versions
 * @param uniqueBytes what is left after deduplication, before deltas and compression
 * @param storedBytes the size of the store's files
 */
public record Usage(
        long buckets,
        long objects,
        long noncurrentVersions,
        long givenBytes,
        long uniqueBytes,
        long storedBytes,
        long blocks,
        long freeBytes,
        Savings saved,
        Condition protection) {

    /** Without a folder or a node, the store seems smaller than it is. */
    public boolean countsEveryFolder() {
        return protection.lostFolders() == 0;
    }
}
