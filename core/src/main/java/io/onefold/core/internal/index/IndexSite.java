package io.onefold.core.internal.index;

import java.io.IOException;

/** Where an index lives, and how it is made again. */
public interface IndexSite {
    Database open() throws IOException;

    /** Whether another database could do better than the one that failed so. */
    boolean canReplaceAfter(IOException failure, Database failed);

    /** An empty database, in place of the one that is now closed. */
    Database replace() throws IOException;

    /** Fills an index that was replaced while the store was open. */
    void refill(LocalIndex index) throws IOException;
}
