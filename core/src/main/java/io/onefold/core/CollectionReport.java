package io.onefold.core;

import java.util.List;

/** What a collection did. Only Onefold implements this interface. */
public interface CollectionReport {
    long liveBlocks();

    long removedBlocks();

    /** The size of the packs that it deleted, less that of the packs that it wrote. */
    long freedBytes();

    /** Why some garbage had to stay, if any did. */
    List<String> warnings();
}
