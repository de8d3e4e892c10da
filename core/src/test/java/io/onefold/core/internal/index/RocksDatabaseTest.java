package io.onefold.core.internal.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Samples;
import io.onefold.core.internal.device.FolderDevice;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RocksDatabaseTest {
    @Test
    void aLoggedDatabaseKeepsOnlyTheLatestValuesOnceItIsClosed(@TempDir Path directory) throws IOException {
        FolderDevice folder = new FolderDevice(directory);
        byte[] key = {1};
        try (Database db = RocksDatabase.LOGGED.open(folder, 1 << 20)) {
            for (int seed = 1; seed <= 100; seed++) {
                db.write(new Database.Batch().put(key, Samples.random(seed, 10_000)));
            }
            db.flush();
            assertThat(db.sizeBytes()).isGreaterThan(1_000_000);
            db.close();
            assertThat(db.sizeBytes()).isLessThan(100_000);
        }
        try (Database db = RocksDatabase.LOGGED.open(folder, 1 << 20)) {
            assertThat(db.get(key)).isEqualTo(Samples.random(100, 10_000));
        }
    }
}
