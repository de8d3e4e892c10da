package io.onefold.core;

import static io.onefold.core.Samples.KIB;
import static io.onefold.core.Samples.MIB;
import static io.onefold.core.Samples.edited;
import static io.onefold.core.Samples.join;
import static io.onefold.core.Samples.mixed;
import static io.onefold.core.Samples.random;
import static io.onefold.core.Samples.text;
import static io.onefold.core.Stores.assertSame;
import static io.onefold.core.Stores.deleteIndex;
import static io.onefold.core.Stores.files;
import static io.onefold.core.Stores.flipBit;
import static io.onefold.core.Stores.get;
import static io.onefold.core.Stores.keep;
import static io.onefold.core.Stores.open;
import static io.onefold.core.Stores.packBytes;
import static io.onefold.core.Stores.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.folders.Wishes;
import io.onefold.core.internal.index.RocksDatabase;
import io.onefold.core.sim.Machine;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CollectionTest {
    @TempDir
    Path directory;

    private static CollectionReport collect(Onefold store) throws IOException {
        return store.maintenance().collect(Duration.ZERO);
    }

    private void assertSurvivesARebuild(Map<String, byte[]> expected) throws IOException {
        deleteIndex(directory);
        try (Onefold store = open(directory)) {
            assertThat(store.list("", "", 1000)).containsExactlyInAnyOrderElementsOf(expected.keySet());
            for (Map.Entry<String, byte[]> entry : expected.entrySet()) {
                assertSame(get(store, entry.getKey()), entry.getValue());
            }
            assertThat(store.maintenance().verify().problems()).isEmpty();
        }
    }

    @Test
    void itFreesWhatWasDeletedAndKeepsWhatIsShared() throws IOException {
        byte[] kept = join(random(1, 2 * MIB), random(2, MIB));
        try (Onefold store = open(directory)) {
            put(store, "deleted", join(random(3, 5 * MIB), random(1, 2 * MIB)));
            put(store, "kept", kept);
            put(store, "small", random(4, 50_000));
            store.delete("deleted");
            store.delete("small");
            CollectionReport report = collect(store);
            assertThat(report.freedBytes()).isBetween(4L * MIB + 800 * KIB, 5L * MIB + 200 * KIB);
            assertThat(report.warnings()).isEmpty();
            assertThat(packBytes(directory)).isBetween(3L * MIB, 3L * MIB + 200 * KIB);
            assertSame(get(store, "kept"), kept);
        }
        assertSurvivesARebuild(Map.of("kept", kept));
    }

    @Test
    void afterEverythingIsDeletedTwoCollectionsLeaveNoPackAndNoTombstone() throws IOException {
        try (Onefold store = open(directory)) {
            for (int i = 0; i < 50; i++) {
                put(store, "name" + i, mixed(i, 100_000));
            }
            collect(store);
            for (String name : store.list("", "", 100)) {
                store.delete(name);
            }
            collect(store);
            assertThat(store.stats().blocks()).isZero();
            assertThat(packBytes(directory)).as("the tombstones").isEqualTo(Stores.SMALLEST_METADATA_PACK_BYTES);
            collect(store);
            assertThat(packBytes(directory)).isZero();
        }
        assertSurvivesARebuild(Map.of());
    }

    @Test
    void aTombstoneOutlivesAnOlderRecordInAPackThatIsOtherwiseDense() throws IOException {
        try (Onefold store = open(directory)) {
            try (Session session = store.session()) {
                List<Address> ballast = new ArrayList<>();
                for (int i = 0; i < 3; i++) {
                    ballast.add(session.write(new Block(List.of(), ByteBuffer.wrap(random(i, 600 * KIB)))));
                    session.commit(List.of(new RootChange("ballast" + i, null, ballast.getLast())));
                }
            }
            put(store, "deleted", text(1, 100));
            collect(store);
            store.delete("deleted");
            for (int i = 0; i < 3; i++) {
                collect(store);
            }
        }
        assertSurvivesARebuild(Map.of());
    }

    @Test
    void aTombstoneOutlivesAPackThatAFailedCollectionLeftOnDisk() throws IOException {
        try (Onefold store = open(directory)) {
            put(store, "deleted", random(1, 2 * MIB));
        }
        FaultyIndex index = new FaultyIndex();
        try (Onefold store =
                open(List.of(new FolderDevice(directory)), new Wishes(true, null, null, null), 16 * MIB, index)) {
            store.delete("deleted");
            index.failNextFlush.set(true);
            assertThatThrownBy(() -> collect(store)).isInstanceOf(StoreFullException.class);
            collect(store);
            collect(store);
        }
        assertSurvivesARebuild(Map.of());
    }

    @Test
    void aBaseThatOneDeltaKeptGoesAndOneThatManyNeedStays() throws IOException {
        byte[] base = random(1, 3 * MIB);
        try (Onefold store = open(directory)) {
            put(store, "base", base);
            for (int i = 0; i < 3; i++) {
                put(store, "v" + i, edited(base, i, 200));
            }
            store.delete("base");
            collect(store);
            assertThat(store.stats().deltaSavedBytes()).isGreaterThan(7L * MIB);
            store.delete("v0");
            collect(store);
            assertThat(store.stats().deltaSavedBytes())
                    .as("two small deltas are worth their base")
                    .isGreaterThan(4L * MIB);
            store.delete("v1");
            collect(store);
            assertThat(store.stats().deltaSavedBytes()).isLessThan(MIB / 2);
            assertThat(packBytes(directory)).isLessThan(base.length * 104L / 100);
            put(store, "v3", edited(edited(base, 2, 200), 9, 5000));
            assertThat(packBytes(directory)).as("the whole copies can be bases").isLessThan(base.length * 115L / 100);
        }
        assertSurvivesARebuild(Map.of("v2", edited(base, 2, 200), "v3", edited(edited(base, 2, 200), 9, 5000)));
    }

    @Test
    void twoLargeDeltasAreStoredWholeAndTheirBaseGoes() throws IOException {
        byte[] base = random(1, 20_000);
        try (Onefold store = open(directory)) {
            put(
                    store,
                    "base",
                    Archives.tar(Archives.Dialect.V7, 1, List.of(random(9, 5000), base))
                            .bytes());
            for (int i = 0; i < 2; i++) {
                byte[] version = join(Arrays.copyOf(base, 7000), random(20 + i, 13_000));
                put(
                        store,
                        "v" + i,
                        Archives.tar(Archives.Dialect.V7, 1, List.of(random(9, 5000), version))
                                .bytes());
                collect(store);
            }
            assertThat(store.stats().deltaSavedBytes()).isGreaterThan(13_000);
            store.delete("base");
            collect(store);
            assertThat(store.stats().deltaSavedBytes()).isLessThan(5000);
            assertThat(packBytes(directory)).isLessThan(49_000);
        }
    }

    @Test
    void aStreamThatIsBeingReadOrWrittenOutlivesItsNameAndItsEpoch() throws IOException {
        byte[] data = random(1, 40 * MIB);
        try (Onefold store = Onefold.builder(directory).memoryBytes(8 * MIB).open();
                Session session = store.session()) {
            put(store, "read", join(random(2, 6 * MIB), data));
            put(store, "written", random(3, 12 * MIB));
            BlobOutput output = session.newBlob();
            output.write(random(3, 12 * MIB));
            try (BlobInput input = store.get("read", 6 * MIB, data.length)) {
                assertSame(input.readNBytes(MIB), Arrays.copyOf(data, MIB));
                store.delete("read");
                store.delete("written");
                collect(store);
                assertSame(input.readAllBytes(), Arrays.copyOfRange(data, MIB, data.length));
            }
            assertThat(collect(store).freedBytes()).isGreaterThan(data.length);
            Blob blob = output.finish();
            session.renew();
            keep(session, "written", blob);
        }
        assertSurvivesARebuild(Map.of("written", random(3, 12 * MIB)));
    }

    @Test
    void aReaderFollowsItsBlocksWhenTheirPackIsCompacted() throws IOException {
        byte[] data = random(1, 12 * MIB);
        try (Onefold store = open(directory)) {
            put(store, "with garbage", join(random(2, 3 * MIB), data));
            put(store, "kept", data);
            store.delete("with garbage");
            try (BlobInput input = store.get("kept")) {
                assertThat(input.read()).isEqualTo(data[0] & 0xFF);
                assertThat(collect(store).freedBytes()).isGreaterThan(2 * MIB);
                assertSame(input.readAllBytes(), Arrays.copyOfRange(data, 1, data.length));
            }
            assertThat(store.maintenance().verify().problems()).isEmpty();
        }
    }

    @Test
    void aSessionThatKeptACollectionWaitingCannotCommitWhatItOnlySaw() throws IOException {
        try (Onefold store = open(directory)) {
            put(store, "name", random(1, 2 * MIB));
            try (Session slow = store.session()) {
                Address seen = slow.root("blob/name").orElseThrow();
                store.delete("name");
                assertThat(collect(store).freedBytes()).isGreaterThan(MIB);
                assertThatThrownBy(() -> slow.commit(List.of(new RootChange("copy", null, seen))))
                        .isInstanceOf(SessionExpiredException.class);
                assertThatThrownBy(() -> slow.read(List.of(seen))).isInstanceOf(SessionExpiredException.class);
                try (Session fresh = store.session()) {
                    assertThatThrownBy(() -> fresh.commit(List.of(new RootChange("copy", null, seen)), List.of(slow)))
                            .isInstanceOf(SessionExpiredException.class);
                    assertThat(fresh.root("copy")).isEmpty();
                }
            }
        }
    }

    @Test
    void aCollectionWaitsForAnOlderSessionAndKeepsWhatItCommits() throws Exception {
        try (Onefold store = open(directory);
                ExecutorService background = Executors.newSingleThreadExecutor()) {
            put(store, "name", random(1, 2 * MIB));
            Future<CollectionReport> collection;
            try (Session slow = store.session()) {
                Address seen = slow.root("blob/name").orElseThrow();
                store.delete("name");
                collection = background.submit(() -> store.maintenance().collect(Duration.ofDays(1)));
                assertThatThrownBy(() -> collection.get(300, TimeUnit.MILLISECONDS))
                        .isInstanceOf(TimeoutException.class);
                assertThat(slow.commit(List.of(new RootChange("blob/copy", null, seen))))
                        .isTrue();
            }
            collection.get();
        }
        assertSurvivesARebuild(Map.of("copy", random(1, 2 * MIB)));
    }

    @Test
    void aMarkThatCannotFinishDeletesNothing() throws IOException {
        try (Onefold store = open(directory)) {
            put(store, "damaged", random(1, 3 * MIB));
            put(store, "garbage", random(2, 2 * MIB));
            store.delete("garbage");
        }
        List<Path> packs = files(directory.resolve("packs"));
        flipBit(packs.getFirst(), Files.size(packs.getFirst()) - 100);
        try (Onefold store = open(directory)) {
            assertThatThrownBy(() -> collect(store))
                    .isInstanceOf(CorruptDataException.class)
                    .hasMessageContaining("nothing is collected");
            assertThat(files(directory.resolve("packs"))).isEqualTo(packs);
            store.delete("damaged");
            assertThat(collect(store).freedBytes()).isGreaterThan(5L * MIB);
            assertThat(store.stats().blocks()).isZero();
            assertThat(store.maintenance().verify().problems()).isEmpty();
        }
    }

    @Test
    void marksThatOutgrowMemorySpillAndStillCount() throws IOException {
        List<byte[]> members =
                IntStream.range(0, 30_000).mapToObj(i -> random(i, 260)).toList();
        byte[] kept = Archives.tar(
                        Archives.Dialect.V7,
                        1,
                        IntStream.range(0, 15_000)
                                .mapToObj(i -> members.get(i * 7919 % 30_000))
                                .toList())
                .bytes();
        try (Onefold store = open(
                List.of(new FolderDevice(directory)),
                new Wishes(true, null, null, null),
                128 * KIB,
                RocksDatabase.FACTORY)) {
            put(store, "all", Archives.tar(Archives.Dialect.V7, 1, members).bytes());
            put(store, "kept", kept);
            store.delete("all");
            assertThat(collect(store).removedBlocks()).isBetween(15_000L, 16_000L);
        }
        assertSurvivesARebuild(Map.of("kept", kept));
    }

    @Test
    void itWorksWhenTheDiskIsTooFullForData() throws IOException {
        Machine machine = new Machine(1);
        try (Onefold store = machine.open()) {
            put(store, "deleted", join(random(1, 2 * MIB), random(2, 2 * MIB)));
            put(store, "kept", random(2, 2 * MIB));
            machine.device(0).leaveFree(10 * MIB);
            assertThatThrownBy(() -> put(store, "tiny", new byte[] {1})).isInstanceOf(StoreFullException.class);
            store.delete("deleted");
            assertThat(collect(store).freedBytes()).isGreaterThan(MIB);
        }
    }

    @Test
    void itMovesFarMoreThanTheDiskHasRoomFor() throws IOException {
        Machine machine = new Machine(1);
        byte[][] pieces =
                IntStream.range(0, 2048).mapToObj(i -> random(i, 4 * KIB)).toArray(byte[][]::new);
        byte[] kept = join(IntStream.range(0, pieces.length)
                .filter(i -> i % 4 != 0)
                .mapToObj(i -> pieces[i])
                .toArray(byte[][]::new));
        // With so little memory a pack has 256 KiB, and each keeps three quarters of its blocks.
        try (Onefold store = machine.open(new Wishes(true, Chunking.fixed(4 * KIB), null, null), 128 * KIB)) {
            put(store, "deleted", join(pieces));
            put(store, "kept", kept);
            store.delete("deleted");
            machine.device(0).leaveFree(600 * KIB);
            assertThat(collect(store).freedBytes()).isGreaterThan(3 * MIB / 2);
            assertSame(get(store, "kept"), kept);
        }
    }

    @Test
    void closingTheStoreEndsACollectionThatIsWaiting() throws Exception {
        try (ExecutorService background = Executors.newSingleThreadExecutor()) {
            Onefold store = open(directory);
            Session forgotten = store.session();
            Future<CollectionReport> collection =
                    background.submit(() -> store.maintenance().collect(Duration.ofDays(1)));
            store.close();
            assertThatThrownBy(collection::get).hasMessageContaining("closed");
            forgotten.close();
        }
    }
}
