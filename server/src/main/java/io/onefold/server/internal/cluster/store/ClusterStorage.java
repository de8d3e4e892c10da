package io.onefold.server.internal.cluster.store;

import io.onefold.core.StoreStats;
import io.onefold.core.internal.storage.Packs;
import io.onefold.core.internal.storage.Storage;
import io.onefold.server.internal.cluster.index.ClusterIndex;
import java.io.IOException;

/** The block store's three interfaces. It is closed with its {@link MemberEngine}. */
public record ClusterStorage(ClusterIndex index, Packs packs, ClusterRoots roots, Gauges gauges) implements Storage {
    @Override
    public StoreStats stats() throws IOException {
        return gauges.stats();
    }

    @Override
    public void close() {}
}
