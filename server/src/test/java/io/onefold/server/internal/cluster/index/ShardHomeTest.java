package io.onefold.server.internal.cluster.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.Chunking;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.index.Database;
import io.onefold.core.internal.index.RocksDatabase;
import io.onefold.server.internal.cluster.control.Charter;
import io.onefold.server.internal.cluster.shelf.NodeDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShardHomeTest {
    private static final byte[] KEY = {1};

    private static ShardHome open(Path folder) throws IOException {
        Random random = new Random(1);
        Supplier<Id> ids = () -> Id.random(random);
        Charter charter = new Charter(ids.get(), new Erasure(2, 1), Chunking.contentDefined(), Keyring.NONE);
        NodeDisk disk = new NodeDisk(ids.get(), new FolderDevice(folder), 1, charter.cluster(), ids);
        return new ShardHome(RocksDatabase.LOGGED, disk, charter, ids, 1 << 20);
    }

    @Test
    void theLogIsEmptiedOnceWritesHavePaused(@TempDir Path folder) throws Exception {
        ShardHome home = open(folder);
        try {
            for (int i = 0; i < 10; i++) {
                home.use(shard -> {
                    shard.db.write(new Database.Batch().put(KEY, new byte[100_000]));
                    return true;
                });
                home.emptyLogIfIdle();
            }
            assertThat(home.sizeBytes()).isGreaterThan(1_000_000);

            home.emptyLogIfIdle();

            // RocksDB deletes the log on a thread of its own. The test's time limit ends the wait.
            while (home.sizeBytes() > 200_000) {
                Thread.sleep(10);
            }
            byte[] kept = home.use(shard -> shard.db.get(KEY));
            assertThat(kept).hasSize(100_000);
        } finally {
            home.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"Too many open files,true", "Input/output error,false"})
    void aDatabaseThatFailedIsKeptUnlessItsDiskIsToBlame(String failure, boolean isKept, @TempDir Path folder)
            throws IOException {
        ShardHome home = open(folder);
        try {
            Id before = home.id();
            assertThatThrownBy(() -> home.use(shard -> {
                        shard.db.write(new Database.Batch().put(KEY, KEY));
                        shard.sync.await();
                        throw new IOException(failure);
                    }))
                    .isInstanceOf(StoreUnavailableException.class);
            assertThat(home.isBroken()).isTrue();

            home.replaceIfBroken();
            boolean hasKey = home.use(shard -> shard.db.get(KEY) != null);
            assertThat(hasKey).isEqualTo(isKept);
            assertThat(home.id().equals(before)).isEqualTo(isKept);
        } finally {
            home.close();
        }
    }
}
