package io.onefold.core.internal.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Onefold;
import io.onefold.core.Samples;
import io.onefold.core.Stores;
import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.folders.Membership;
import io.onefold.core.internal.folders.Wishes;
import io.onefold.core.internal.local.LocalStorage;
import io.onefold.core.internal.pack.PackTools;
import io.onefold.core.internal.work.MemoryPlan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IndexLeaseTest {
    @Test
    void removingAPackByARecordFromBeforeARebuildHidesNoOtherPack(@TempDir Path directory) throws IOException {
        try (Onefold store = Stores.open(directory)) {
            Stores.put(store, "name", Samples.random(1, 5000));
        }
        MemoryPlan memory = new MemoryPlan(8 << 20);
        try (PackTools tools = new PackTools(memory);
                Membership folders = Membership.open(
                        List.of(new FolderDevice(directory)), new Wishes(false, null, null, null), tools.workers());
                LocalStorage storage = new LocalStorage(folders, RocksDatabase.FACTORY, tools, memory);
                IndexLease lease = storage.index().lease()) {
            List<PackRecord> before = new ArrayList<>();
            storage.index().packs().forEach(lease.lastSerial(), before::add);
            PackRecord renumbered =
                    new PackRecord(before.get(0).id(), before.get(1).serial(), 0, 1, false, false, false);

            lease.removePacks(List.of(renumbered), List.of(), () -> {});

            List<PackRecord> after = new ArrayList<>();
            storage.index().packs().forEach(lease.lastSerial(), after::add);
            assertThat(after).containsExactly(before.get(1));
        }
    }
}
