package io.onefold.server.internal.cluster.store;

import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.storage.Storage;
import io.onefold.core.internal.storage.StorageContract;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;

class ClusterStorageTest extends StorageContract {
    private static final int NODES = 3;

    private TestCluster cluster;
    private int opened;

    /** Each time through another node. */
    @Override
    protected Storage open() throws IOException {
        if (cluster == null) {
            cluster = new TestCluster(NODES, new Erasure(2, 1), true, Duration.ofMinutes(1), 1 << 20);
        }
        cluster.awaitHealed();
        return cluster.engine(opened++ % NODES).storage();
    }

    @Override
    protected void crash() throws IOException {
        for (int node = 0; node < NODES; node++) {
            cluster.kill(node);
            cluster.device(node).deleteIndex();
        }
        for (int node = 0; node < NODES; node++) {
            cluster.start(node);
        }
    }

    @AfterEach
    void stopCluster() throws IOException {
        cluster.close();
    }
}
