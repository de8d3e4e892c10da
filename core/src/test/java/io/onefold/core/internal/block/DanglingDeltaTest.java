package io.onefold.core.internal.block;

import static io.onefold.core.Samples.edited;
import static io.onefold.core.Samples.random;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Address;
import io.onefold.core.internal.compress.Codec;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.fingerprint.CpuFingerprints;
import io.onefold.core.internal.folders.Membership;
import io.onefold.core.internal.folders.Wishes;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.index.RocksDatabase;
import io.onefold.core.internal.local.LocalStorage;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.pack.PackTools;
import io.onefold.core.internal.work.MemoryPlan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A delta can be indexed while its base is not, and its write then be abandoned. */
class DanglingDeltaTest {
    @TempDir
    Path directory;

    private static Plan whole(BlockStore blocks, byte[] bytes) throws IOException {
        return blocks.planner().plan(PlainBlock.data(Bytes.of(bytes)), new Trail());
    }

    private static Plan delta(BlockStore blocks, Codec codec, byte[] bytes, byte[] base) throws IOException {
        Plan plan = whole(blocks, bytes);
        Plan existing = whole(blocks, base);
        Bytes delta = codec.encodeDelta(Bytes.of(bytes), Bytes.of(base));
        return plan.asDelta(
                new StoredBlock(plan.info().asDelta(existing.info().address(), delta.length()), delta),
                existing.duplicate());
    }

    @ParameterizedTest(name = "the committed write comes first: {0}")
    @ValueSource(booleans = {true, false})
    void itNeverHidesACommittedCopy(boolean committedFirst) throws IOException {
        byte[] block = random(1, 5000);
        byte[] durableBase = edited(block, 1, 1000);
        byte[] doomedBase = edited(block, 2, 1000);
        MemoryPlan memory = new MemoryPlan(128 << 10);
        try (PackTools tools = new PackTools(memory);
                Membership folders = Membership.open(
                        List.of(new FolderDevice(directory)), new Wishes(true, null, null, null), tools.workers());
                LocalStorage storage = new LocalStorage(folders, RocksDatabase.FACTORY, tools, memory)) {
            BlockStore blocks = new BlockStore(storage, new CpuFingerprints(Keyring.NONE), tools, memory);
            Address address = whole(blocks, block).info().address();
            try (WriteSet committed = blocks.newWriteSet();
                    WriteSet baseWriter = blocks.newWriteSet();
                    WriteSet abandoned = blocks.newWriteSet()) {
                committed.add(whole(blocks, durableBase));
                committed.commit(List.of(), List.of());
                baseWriter.add(whole(blocks, doomedBase));
                Plan sound = delta(blocks, tools.codec(), block, durableBase);
                Plan dangling = delta(blocks, tools.codec(), block, doomedBase);
                if (committedFirst) {
                    committed.add(sound);
                    committed.commit(List.of(), List.of());
                }
                abandoned.add(dangling);
                // A writer waits for its oldest pack when several more are full.
                for (int i = 0; i < 40; i++) {
                    abandoned.add(whole(blocks, random(10 + i, 60_000)));
                }
                if (!committedFirst) {
                    committed.add(sound);
                    committed.commit(List.of(), List.of());
                }
            }
            assertThat(blocks.reader().read(address).body().toArray()).isEqualTo(block);
        }
    }
}
