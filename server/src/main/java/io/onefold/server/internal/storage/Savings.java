package io.onefold.server.internal.storage;

import io.onefold.core.StoreStats;

/**
 * The way from given to stored bytes, in three steps that add up to the difference. A step is negative when what the
 * store adds outweighs it.
 *
 * @param duplicateBytes given less unique bytes; removed objects' data counts against it
 * @param compressionBytes the rest; the index and the metadata count against it
 */
public record Savings(long duplicateBytes, long deltaBytes, long compressionBytes) {
    public static Savings of(long givenBytes, StoreStats store) {
        return new Savings(
                givenBytes - store.uniqueBytes(),
                store.deltaSavedBytes(),
                store.uniqueBytes() - store.deltaSavedBytes() - store.storedBytes());
    }
}
