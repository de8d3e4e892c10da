package io.onefold.server.internal.storage;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a collection did. Each component is a key of {@code gc --json}.
 *
 * @param expired how many objects, versions, delete markers and uploads lifecycle rules deleted
 * @param moved how many versions they moved to the cloud tier
 * @param freedBytes the size of the packs that it deleted, less that of those that it wrote
 * @param storedBytes the size of the store's files afterwards
 */
public record Collected(
        long expired,
        long moved,
        long freedBytes,
        long removedBlocks,
        long liveBlocks,
        long storedBytes,
        List<String> warnings) {
    Collected afterMoving(long versions, List<String> earlierWarnings) {
        return new Collected(
                expired,
                versions,
                freedBytes,
                removedBlocks,
                liveBlocks,
                storedBytes,
                Stream.concat(earlierWarnings.stream(), warnings.stream()).toList());
    }
}
