package io.onefold.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.folders.Wishes;
import io.onefold.core.internal.index.Database;
import io.onefold.core.internal.index.RocksDatabase;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A collection takes most of its answers from the packs' tables, and they must be the ones that the index would give. */
class CollectionLookUpTest {
    private static final int BLOCKS = 12_000;
    private static final int FAN_OUT = 500;

    @TempDir
    Path directory;

    private final List<Address> live = new ArrayList<>();

    @Test
    void markingBlocksThatWereWrittenTogetherLooksUpFewOfThem() throws IOException {
        fill(directory, 1);
        // With assertions on, whatever is removed or moved is looked up after all, so that is done first.
        try (Onefold store = Stores.open(directory)) {
            store.maintenance().collect(Duration.ZERO);
        }
        AtomicLong lookUps = new AtomicLong();
        try (Onefold store = openCounting(lookUps)) {
            lookUps.set(0);
            assertThat(store.maintenance().collect(Duration.ZERO).liveBlocks()).isGreaterThan(BLOCKS);
            assertThat(lookUps.get()).isBetween(1L, BLOCKS / 3L);
        }
    }

    @Test
    void aBlockWithCopiesInTwoPacksKeepsOne(@TempDir Path twin) throws IOException {
        Stores.open(directory).close();
        Files.delete(twin);
        Stores.copy(directory, twin);
        fill(twin, 3);
        live.clear();
        fill(directory, 2);
        for (Path pack : Stores.files(twin.resolve("packs"))) {
            // The roots are in a small pack, which stays behind.
            if (Files.size(pack) > 100_000) {
                Path copy = directory.resolve(twin.relativize(pack));
                Files.createDirectories(copy.getParent());
                Files.copy(pack, copy);
            }
        }
        long onceBytes = Stores.packBytes(twin);
        assertThat(Stores.packBytes(directory)).isGreaterThan(onceBytes * 3 / 2);
        Stores.deleteIndex(directory);

        try (Onefold store = Stores.open(directory)) {
            assertThat(store.maintenance().collect(Duration.ZERO).removedBlocks())
                    .isBetween(BLOCKS / 2L, BLOCKS / 2L + BLOCKS / FAN_OUT);
            assertThat(Stores.packBytes(directory)).isLessThan(onceBytes * 2 / 3);
            assertThat(store.maintenance().verify().problems()).isEmpty();
            try (Session session = store.session()) {
                assertThat(session.read(live).stream().map(Block::bytes).toList())
                        .isEqualTo(IntStream.range(0, BLOCKS / 2)
                                .mapToObj(i -> leaf(2 * i).bytes())
                                .toList());
            }
        }
    }

    private static Block leaf(int number) {
        return new Block(List.of(), ByteBuffer.wrap(Samples.random(number, 100)));
    }

    /** Writes the same blocks each time, and keeps every so many. */
    private void fill(Path folder, int keptEvery) throws IOException {
        try (Onefold store = Stores.open(folder);
                Session session = store.session()) {
            List<Address> all = new ArrayList<>();
            for (int i = 0; i < BLOCKS; i++) {
                all.add(session.write(leaf(i)));
                if (i % keptEvery == 0) {
                    live.add(all.getLast());
                }
            }
            Address kept = treeOver(session, live);
            Address whole = treeOver(session, List.of(kept, session.write(new Block(all, ByteBuffer.allocate(0)))));
            assertThat(session.commit(List.of(new RootChange("root", null, whole))))
                    .isTrue();
            assertThat(session.commit(List.of(new RootChange("root", whole, kept))))
                    .isTrue();
        }
    }

    private static Address treeOver(Session session, List<Address> children) throws IOException {
        List<Address> nodes = new ArrayList<>();
        for (int from = 0; from < children.size(); from += FAN_OUT) {
            List<Address> references = children.subList(from, Math.min(from + FAN_OUT, children.size()));
            nodes.add(session.write(new Block(references, ByteBuffer.allocate(0))));
        }
        return nodes.size() == 1 ? nodes.getFirst() : treeOver(session, nodes);
    }

    private Onefold openCounting(AtomicLong lookUps) throws IOException {
        Database.Factory counting = new Database.Factory() {
            @Override
            public Database open(Device folder, long cacheBytes) throws IOException {
                return Stores.intercept(
                        Database.class, RocksDatabase.FACTORY.open(folder, cacheBytes), (method, arguments) -> {
                            if (method.equals("getAll")) {
                                lookUps.addAndGet(((List<?>) arguments[0]).size());
                            }
                        });
            }

            @Override
            public Database openForReading(Device folder, long cacheBytes) throws IOException {
                return RocksDatabase.FACTORY.openForReading(folder, cacheBytes);
            }

            @Override
            public void destroy(Device folder) throws IOException {
                RocksDatabase.FACTORY.destroy(folder);
            }
        };
        return Stores.open(
                List.of(new FolderDevice(directory)), new Wishes(false, null, null, null), 128 << 20, counting);
    }
}
