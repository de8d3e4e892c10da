package io.onefold.core;

import static io.onefold.core.Samples.MIB;
import static io.onefold.core.Samples.edited;
import static io.onefold.core.Samples.mixed;
import static io.onefold.core.Samples.random;
import static io.onefold.core.Samples.text;
import static io.onefold.core.Stores.assertSame;
import static io.onefold.core.Stores.deleteIndex;
import static io.onefold.core.Stores.files;
import static io.onefold.core.Stores.flipBit;
import static io.onefold.core.Stores.get;
import static io.onefold.core.Stores.open;
import static io.onefold.core.Stores.packBytes;
import static io.onefold.core.Stores.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.folders.Wishes;
import io.onefold.core.internal.index.RocksDatabase;
import io.onefold.core.sim.Machine;
import io.onefold.core.sim.Step;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ErasureTest {
    private static final Map<String, byte[]> DATA =
            Map.of("large", mixed(1, 5 * MIB + 3), "small", text(2, 5000), "empty", new byte[0]);

    @TempDir
    Path directory;

    private List<Path> folders(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> directory.resolve("disk" + i))
                .toList();
    }

    private List<Path> fill(int count, int data, int parity) throws IOException {
        try (Onefold store =
                Onefold.builder(folders(count)).erasure(data, parity).open()) {
            for (Map.Entry<String, byte[]> entry : DATA.entrySet()) {
                put(store, entry.getKey(), entry.getValue());
            }
        }
        return folders(count);
    }

    private static void assertHolds(Onefold store, Map<String, byte[]> expected) throws IOException {
        for (Map.Entry<String, byte[]> entry : expected.entrySet()) {
            assertSame(get(store, entry.getKey()), entry.getValue());
        }
    }

    private static void wipe(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }

    private static List<Path> without(List<Path> folders, int... lost) {
        return IntStream.range(0, folders.size())
                .filter(i -> Arrays.stream(lost).noneMatch(gone -> gone == i))
                .mapToObj(folders::get)
                .toList()
                .reversed();
    }

    @ParameterizedTest(name = "{1}+{2} over {0}")
    @CsvSource({"2,1,1", "3,2,1", "6,4,2", "5,2,2"})
    void everythingReadsWithAnyMFoldersLeftOut(int count, int data, int parity) throws IOException {
        List<Path> folders = fill(count, data, parity);
        for (int first = 0; first < count; first++) {
            for (int second = first; second < (parity == 1 ? first + 1 : count); second++) {
                try (Onefold store =
                        Onefold.builder(without(folders, first, second)).open()) {
                    assertHolds(store, DATA);
                    assertThat(store.protection().survivableFailures()).isEqualTo(parity - (first == second ? 1 : 2));
                    assertThat(store.protection().owesRepairs()).isTrue();
                }
            }
        }
        try (Onefold store = Onefold.builder(folders).open()) {
            assertThat(store.maintenance().verify().problems()).isEmpty();
            assertThat(store.protection().owesRepairs()).isFalse();
        }
    }

    @Test
    void everyFileOfMFoldersMayBeDamagedTheIndexIncluded() throws IOException {
        List<Path> folders = fill(12, 9, 3);
        for (int disk = 0; disk < 3; disk++) {
            for (Path file : files(folders.get(disk))) {
                if (Files.size(file) > 0 && (disk == 2 || !file.endsWith("onefold.store"))) {
                    flipBit(file, Files.size(file) / 3);
                    flipBit(file, Files.size(file) - 1);
                }
            }
        }
        try (Onefold store = Onefold.builder(folders).open()) {
            DamageReport before = store.maintenance().verify();
            assertThat(before.isReadable()).isTrue();
            assertThat(before.problems())
                    .anyMatch(problem -> problem.contains("disk0"))
                    .anyMatch(problem -> problem.contains("disk2"));
            assertHolds(store, DATA);
            // Without its descriptor it cannot show that it is this store's.
            wipe(folders.get(2));
            DamageReport repair = store.maintenance().repair();
            assertThat(repair.repairedCount()).isPositive().isEqualTo(repair.problemCount());
            assertThat(store.maintenance().verify().problems()).isEmpty();
            assertThat(store.protection().survivableFailures()).isEqualTo(3);
        }
        try (Onefold store = Onefold.builder(without(folders, 4, 7, 11)).open()) {
            assertHolds(store, DATA);
        }
    }

    @Test
    void aReadMendsTheFragmentThatItFoundDamaged() throws IOException {
        List<Path> folders = fill(3, 2, 1);
        for (Path folder : folders) {
            Path fragment = files(folder.resolve("packs")).getFirst();
            byte[] original = Files.readAllBytes(fragment);
            flipBit(fragment, 70_000);
            try (Onefold store = Onefold.builder(folders).open()) {
                assertHolds(store, DATA);
            }
            // No read needs the parity, which is fragment 2.
            assertThat(Arrays.equals(Files.readAllBytes(fragment), original)).isEqualTo(original[56] != 2);
            Files.write(fragment, original);
        }
    }

    @Test
    void aHealthyRangeReadTouchesOnlyTheFragmentsThatHoldIt() throws IOException {
        Machine machine = new Machine(12);
        List<Address> blocks = new ArrayList<>();
        try (Onefold store = machine.open(new Wishes(true, null, new Erasure(9, 3), null), 16 * MIB);
                Session session = store.session()) {
            for (int i = 0; i < 100; i++) {
                blocks.add(session.write(new Block(List.of(), ByteBuffer.wrap(random(i, 50_000)))));
            }
            session.commit(List.of());
        }
        AtomicInteger reads = new AtomicInteger();
        machine.beforeEachStep(step -> reads.addAndGet(step.kind() == Step.Kind.READ ? 1 : 0));
        try (Onefold store = machine.open();
                Session session = store.session()) {
            // The first read fetches the pack's table.
            session.read(blocks.subList(0, 1));
            for (int i = 1; i < 100; i++) {
                reads.set(0);
                assertThat(session.read(blocks.subList(i, i + 1)).getFirst().bytes())
                        .isEqualTo(ByteBuffer.wrap(random(i, 50_000)));
                assertThat(reads.get()).isBetween(1, 3);
            }
        }
    }

    @ParameterizedTest(name = "{0}+{1}")
    @CsvSource({"2,1", "4,2"})
    void aDegradedWriteSurvivesOneMoreFailureWithItsDuplicatesAndRepairRestoresTheRest(int data, int parity)
            throws IOException {
        List<Path> folders = fill(data + parity, data, parity);
        for (Path lost : folders.subList(0, parity)) {
            wipe(lost);
        }
        Map<String, byte[]> later = Map.of(
                "copy",
                DATA.get("large"),
                "similar",
                edited(DATA.get("large"), 1, 9000),
                "small copy",
                DATA.get("small"));
        try (Onefold store = Onefold.builder(folders).open()) {
            for (Map.Entry<String, byte[]> entry : later.entrySet()) {
                put(store, entry.getKey(), entry.getValue());
            }
            assertThat(store.maintenance().collect().warnings())
                    .singleElement()
                    .asString()
                    .contains("repairs are owed");
        }
        assertThat(folders.getFirst()).doesNotExist();
        for (int next = parity; next < folders.size(); next++) {
            try (Onefold store = Onefold.builder(without(folders, next)).open()) {
                assertHolds(store, later);
                assertThat(store.protection().isWritable()).isFalse();
                assertThatThrownBy(() -> put(store, "refused", new byte[1])).hasMessageContaining("read-only");
                assertThatThrownBy(() -> store.maintenance().collect()).hasMessageContaining("read-only");
            }
        }
        try (Onefold store = Onefold.builder(folders).open()) {
            assertThat(store.maintenance().scrub().repairedCount())
                    .as("a scrub adopts no folder")
                    .isZero();
            assertThat(store.maintenance().repair().isReadable()).isTrue();
            assertThat(store.maintenance().verify().problems()).isEmpty();
            assertThat(store.protection().survivableFailures()).isEqualTo(parity);
            assertThat(store.protection().owesRepairs()).isFalse();
            store.maintenance().collect();
        }
        try (Onefold store =
                Onefold.builder(without(folders, data, data + parity - 1)).open()) {
            assertHolds(store, DATA);
            assertHolds(store, later);
        }
    }

    @Test
    void aMinorityReadsAndWritesAgainOnceTheLostFolderIsReplaced() throws IOException {
        List<Path> folders = fill(2, 1, 1);
        Path old = Files.move(folders.getFirst(), directory.resolve("old"));
        try (Onefold store = Onefold.builder(folders).open()) {
            assertThatThrownBy(() -> put(store, "new", new byte[1])).hasMessageContaining("replace them");
            store.maintenance().repair();
            put(store, "new", new byte[1]);
        }
        try (Onefold store = Onefold.builder(List.of(old, folders.getLast())).open()) {
            assertThat(store.protection().lostFolders()).isEqualTo(1);
            assertThat(store.maintenance().repair().problems())
                    .singleElement()
                    .asString()
                    .contains("was replaced");
            assertThat(store.size("new")).hasValue(1);
        }
        try (Onefold store = Onefold.builder(folders.getFirst()).open()) {
            assertHolds(store, DATA);
            assertThat(store.size("new")).hasValue(1);
        }
    }

    @ParameterizedTest(name = "descriptor deleted: {0}")
    @ValueSource(booleans = {false, true})
    void aRepairLeavesAnotherStoresDamagedFolderAlone(boolean deleted) throws IOException {
        List<Path> folders = fill(3, 2, 1);
        Path foreign = folders.getLast();
        wipe(foreign);
        try (Onefold other = open(foreign)) {
            put(other, "theirs", text(1, 5000));
        }
        Path descriptor = foreign.resolve("onefold.store");
        byte[] sound = Files.readAllBytes(descriptor);
        Files.write(descriptor, new byte[sound.length]);
        if (deleted) {
            Files.delete(descriptor);
        }
        List<Path> before = files(foreign);
        try (Onefold store = Onefold.builder(folders).open()) {
            assertThat(store.maintenance().repair().problems())
                    .singleElement()
                    .asString()
                    .contains("emptied");
            assertThat(store.protection().lostFolders()).isEqualTo(1);
        }
        assertThat(files(foreign)).containsExactlyInAnyOrderElementsOf(before);
        Files.write(descriptor, sound);
        try (Onefold other = open(foreign)) {
            assertSame(get(other, "theirs"), text(1, 5000));
        }
    }

    @Test
    void aFolderThatWasAwayBringsBackNothingThatWasDeleted() throws IOException {
        List<Path> folders = fill(3, 1, 2);
        try (Onefold store = Onefold.builder(without(folders, 0)).open()) {
            store.delete("large");
            put(store, "small", text(9, 3000));
            store.maintenance().collect();
            store.maintenance().collect();
        }
        for (int round = 0; round < 3; round++) {
            try (Onefold store = Onefold.builder(folders).open()) {
                assertThat(store.list("", "", 10)).containsExactly("empty", "small");
                assertSame(get(store, "small"), text(9, 3000));
                store.maintenance().collect();
            }
        }
        assertThat(packBytes(folders.getFirst())).isBetween(1000L, 5000L);
    }

    @ParameterizedTest(name = "folder {0}")
    @ValueSource(ints = {0, 1})
    void aFolderMayVanishAndBeReplacedWhileTheStoreIsOpen(int lost) throws IOException {
        List<Path> folders = fill(3, 2, 1);
        try (Onefold store = Onefold.builder(folders).open()) {
            wipe(folders.get(lost));
            assertHolds(store, DATA);
            put(store, "new", random(1, 3 * MIB));
            assertThat(store.protection().lostFolders()).isEqualTo(1);
            assertThat(store.maintenance().repair().isReadable()).isTrue();
            store.maintenance().collect();
            assertThat(store.maintenance().verify().problems()).isEmpty();
        }
        try (Onefold store = Onefold.builder(without(folders, 2)).open()) {
            assertHolds(store, DATA);
            assertSame(get(store, "new"), random(1, 3 * MIB));
        }
    }

    @ParameterizedTest(name = "{0}+{1}, folder {2}")
    @CsvSource({"2,1,0", "2,1,2", "1,2,1"})
    void aFolderPutBackFromAnOldCopyCountsAsLost(int data, int parity, int restored) throws IOException {
        List<Path> folders = fill(3, data, parity);
        Stores.copy(folders.get(restored), directory.resolve("old"));
        try (Onefold store = Onefold.builder(folders).open()) {
            store.delete("large");
            for (int i = 0; i < 3; i++) {
                store.maintenance().collect();
            }
        }
        wipe(folders.get(restored));
        Files.move(directory.resolve("old"), folders.get(restored));
        try (Onefold store = Onefold.builder(folders).open()) {
            assertThat(store.list("", "", 10)).containsExactly("empty", "small");
            assertThat(store.maintenance().repair().problems())
                    .singleElement()
                    .asString()
                    .contains("old copy");
            wipe(folders.get(restored));
            store.maintenance().repair();
            assertThat(store.protection().survivableFailures()).isEqualTo(parity);
        }
    }

    @Test
    void anIndexFromBeforeADegradedCollectionIsNotBelieved() throws IOException {
        List<Path> folders = fill(3, 1, 2);
        Stores.copy(folders.getFirst().resolve("index"), directory.resolve("old"));
        try (Onefold store = Onefold.builder(without(folders, 2)).open()) {
            store.delete("large");
            assertThat(store.maintenance().collect().freedBytes()).isPositive();
        }
        deleteIndex(folders.getFirst());
        Files.move(directory.resolve("old"), folders.getFirst().resolve("index"));
        try (Onefold store = Onefold.builder(without(folders, 2)).open()) {
            assertThat(store.protection().survivableFailures()).isEqualTo(1);
        }
        try (Onefold store = Onefold.builder(folders).open()) {
            assertThat(packBytes(folders.getLast())).as("the remnants are gone").isLessThan(100_000);
            assertThat(store.list("", "", 10)).containsExactly("empty", "small");
        }
    }

    @Test
    void runningOutOfFileDescriptorsIsNeitherDamageNorAFailedDisk() throws IOException {
        AtomicBoolean exhausted = new AtomicBoolean();
        List<Device> devices = fill(3, 2, 1).stream()
                .map(folder -> Stores.intercept(Device.class, new FolderDevice(folder), (method, arguments) -> {
                    if (exhausted.get() && (method.equals("read") || method.equals("create"))) {
                        throw new FileSystemException("file", null, "Too many open files");
                    }
                }))
                .toList();
        try (Onefold store = open(devices, new Wishes(false, null, null, null), 16 * MIB, RocksDatabase.FACTORY)) {
            exhausted.set(true);
            assertThatThrownBy(() -> get(store, "large")).isInstanceOf(FileSystemException.class);
            assertThatThrownBy(() -> put(store, "new", random(1, 2 * MIB))).isInstanceOf(FileSystemException.class);
            exhausted.set(false);
            assertHolds(store, DATA);
            assertThat(store.protection().owesRepairs()).isFalse();
        }
    }

    @Test
    void foldersThatCannotBeOneStoreAreRefusedWithTheReason() throws IOException {
        assertThatThrownBy(() -> Onefold.builder(folders(3)).open()).hasMessageContaining("such as 2+1");
        assertThatThrownBy(() -> Onefold.builder(folders(3)).erasure(4, 2).open())
                .hasMessageContaining("needs 6 folders");
        assertThatThrownBy(() -> Onefold.builder(folders(3)).erasure(30, 3))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> Onefold.builder(List.of(directory, directory.resolve("."))))
                .hasMessageContaining("twice");
        assertThat(directory).isEmptyDirectory();
        List<Path> folders = fill(3, 2, 1);
        assertThatThrownBy(() -> Onefold.builder(folders).erasure(1, 2).open()).hasMessageContaining("made with 2+1");
        open(directory.resolve("other")).close();
        assertThatThrownBy(() -> Onefold.builder(List.of(folders.getFirst(), directory.resolve("other")))
                        .open())
                .isInstanceOf(ForeignFileException.class);
    }
}
