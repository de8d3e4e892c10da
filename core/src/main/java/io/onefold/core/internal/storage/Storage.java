package io.onefold.core.internal.storage;

import io.onefold.core.StoreStats;
import java.io.Closeable;
import java.io.IOException;

/** One implementation of the three interfaces. */
public interface Storage extends Closeable {
    BlockIndex index();

    Packs packs();

    Roots roots();

    StoreStats stats() throws IOException;
}
