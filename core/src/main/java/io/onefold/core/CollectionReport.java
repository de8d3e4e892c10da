package io.onefold.core;

import java.util.List;

/** What a collection did. Only Onefold implements this interface. */
public interface CollectionReport {
    /** How many blocks it found in use. */
    long liveBlocks();

    /** How many blocks it took out of the index. */
    long removedBlocks();

    /** The size of the packs that it deleted, less that of the packs that it wrote. */
    long freedBytes();

    /** Why some garbage had to stay, if any did. */
    List<String> warnings();
}
