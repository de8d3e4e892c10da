package io.onefold.core;

import static io.onefold.core.Samples.KIB;
import static io.onefold.core.Samples.MIB;
import static io.onefold.core.Samples.join;
import static io.onefold.core.Samples.random;
import static io.onefold.core.Samples.text;
import static io.onefold.core.Stores.assertSame;
import static io.onefold.core.Stores.deleteIndex;
import static io.onefold.core.Stores.files;
import static io.onefold.core.Stores.flipBit;
import static io.onefold.core.Stores.get;
import static io.onefold.core.Stores.open;
import static io.onefold.core.Stores.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.folders.Wishes;
import io.onefold.core.internal.index.RocksDatabase;
import io.onefold.core.sim.Machine;
import io.onefold.core.sim.MemoryDevice;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DamageTest {
    private static final byte[] DATA = join(text(1, 2 * MIB), random(2, MIB));
    private static final byte[] OTHER = text(3, 1200 * KIB);

    @TempDir
    Path directory;

    /** Stores {@link #DATA} and {@link #OTHER}, and returns the pack of the first. */
    private static Path fill(Path folder) throws IOException {
        try (Onefold store = open(folder)) {
            put(store, "data", DATA);
            put(store, "other", OTHER);
        }
        return files(folder.resolve("packs")).getFirst();
    }

    @ParameterizedTest(name = "at {0} of the pack")
    @ValueSource(doubles = {0, 0.00002, 0.1, 0.3, 0.6, 0.9, 0.9995, 0.9999999})
    void aFlippedBitFailsThatBlobAloneAndStoringItAgainHealsIt(double where) throws IOException {
        Path pack = fill(directory);
        flipBit(pack, (long) (where * Files.size(pack)));
        try (Onefold store = open(directory)) {
            ByteArrayOutputStream received = new ByteArrayOutputStream();
            try (BlobInput in = store.get("data")) {
                assertThatThrownBy(() -> in.transferTo(received)).isInstanceOf(CorruptDataException.class);
                assertThatThrownBy(in::readAllBytes).isInstanceOf(CorruptDataException.class);
            }
            assertSame(received.toByteArray(), Arrays.copyOf(DATA, received.size()));
            assertSame(get(store, "other"), OTHER);
        }
        try (Onefold store = open(directory)) {
            put(store, "again", DATA);
            assertSame(get(store, "data"), DATA);
        }
        if (where > 0.01) {
            deleteIndex(directory);
            try (Onefold store = open(directory)) {
                assertSame(get(store, "data"), DATA);
            }
        }
    }

    @Test
    void aPackThatIsMissingAtTheStartIsNeverReliedOn() throws IOException {
        Files.delete(fill(directory));
        try (Onefold store = open(directory)) {
            put(store, "again", DATA);
            assertSame(get(store, "again"), DATA);
            assertSame(get(store, "data"), DATA);
        }
    }

    @Test
    void aRebuildThatMayHaveLostRootsRefusesToWriteOverThem() throws IOException {
        fill(directory);
        Path rootsPack = files(directory.resolve("packs")).getLast();
        byte[] original = Files.readAllBytes(rootsPack);
        flipBit(rootsPack, original.length / 2 - 10L);
        flipBit(rootsPack, original.length - 10L);
        deleteIndex(directory);
        try (Onefold store = open(directory)) {
            assertThatThrownBy(() -> put(store, "new", OTHER))
                    .isInstanceOf(CorruptDataException.class)
                    .hasMessageContaining(rootsPack.toString());
        }
        Files.write(rootsPack, original);
        try (Onefold store = open(directory)) {
            assertSame(get(store, "data"), DATA);
            put(store, "new", OTHER);
        }
    }

    @Test
    void aPackThatWasForgottenAndIsPutBackRevivesNoName() throws IOException {
        fill(directory);
        Path rootsPack = files(directory.resolve("packs")).getLast();
        try (Onefold store = open(directory)) {
            store.delete("data");
            put(store, "same", OTHER);
        }
        byte[] original = Files.readAllBytes(rootsPack);
        Files.delete(rootsPack);
        try (Onefold store = open(directory)) {
            put(store, "other", OTHER);
            for (int round = 0; round < 3; round++) {
                store.maintenance().collect();
            }
        }
        Files.write(rootsPack, original);
        for (int start = 0; start < 2; start++) {
            try (Onefold store = open(directory)) {
                assertThat(store.list("", "", 10)).containsExactly("other", "same");
                assertThat(store.maintenance().verify().problems()).isEmpty();
                store.maintenance().collect();
            }
            deleteIndex(directory);
        }
    }

    @Test
    void aForgottenRootRecordIsNotTakenForANewerOneWithItsNumber() throws IOException {
        try (Onefold store = open(directory)) {
            put(store, "name", text(1, 100));
        }
        Path pack = files(directory.resolve("packs")).getFirst();
        byte[] original = Files.readAllBytes(pack);
        Files.delete(pack);
        try (Onefold store = open(directory)) {
            store.delete("name");
            for (int round = 0; round < 3; round++) {
                store.maintenance().collect();
            }
        }
        deleteIndex(directory);
        try (Onefold store = open(directory)) {
            put(store, "name", text(2, 100));
        }
        Files.write(pack, original);
        try (Onefold store = open(directory)) {
            store.maintenance().collect();
        }
        deleteIndex(directory);
        try (Onefold store = open(directory)) {
            assertSame(get(store, "name"), text(2, 100));
        }
    }

    @Test
    void aWriteThatReliesOnAPackWhichWasHalfForgottenSurvivesARebuild() throws IOException {
        Block block = new Block(List.of(), ByteBuffer.wrap(random(4, 500)));
        Address address;
        try (Onefold store = open(directory);
                Session session = store.session()) {
            address = session.write(block);
            session.commit(List.of(new RootChange("old", null, address)));
        }
        Path pack = files(directory.resolve("packs")).getFirst();
        try (Onefold store = open(directory);
                Session session = store.session()) {
            session.commit(List.of(new RootChange("old", address, null)));
        }
        byte[] original = Files.readAllBytes(pack);
        Files.delete(pack);
        Device failingOnceForgotten =
                Stores.intercept(Device.class, new FolderDevice(directory), (method, arguments) -> {
                    if (method.equals("sync")
                            && arguments[0].equals("removed")
                            && !files(directory.resolve("removed")).isEmpty()) {
                        throw new StoreFullException("full");
                    }
                });
        try (Onefold store = open(
                List.of(failingOnceForgotten), new Wishes(false, null, null, null), 16 * MIB, RocksDatabase.FACTORY)) {
            assertThatThrownBy(() -> store.maintenance().collect()).isInstanceOf(StoreFullException.class);
        }
        assertThat(files(directory.resolve("removed")))
                .singleElement()
                .asString()
                .endsWith(".forgotten");

        Files.write(pack, original);
        try (Onefold store = open(directory)) {
            assertThat(store.maintenance().repair().isReadable()).isTrue();
            try (Session session = store.session()) {
                assertThat(session.commit(List.of(new RootChange("new", null, session.write(block)))))
                        .isTrue();
            }
        }
        deleteIndex(directory);
        try (Onefold store = open(directory);
                Session session = store.session()) {
            assertThat(session.read(List.of(address)).getFirst().bytes()).isEqualTo(ByteBuffer.wrap(random(4, 500)));
        }
    }

    @Test
    void damageInTheMiddleOfASegmentIsNotTakenForItsEnd() throws IOException {
        Machine machine = new Machine(1);
        Machine cut;
        try (Onefold store = machine.open()) {
            for (int i = 0; i < 3; i++) {
                put(store, "n" + i, random(i, 10_000));
            }
            cut = machine.afterPowerCut(new Random(0));
        }
        MemoryDevice device = cut.device(0);
        device.flipBit(device.files("segments").getFirst().getKey(), 15_000);
        try (Onefold store = cut.open()) {
            assertSame(get(store, "n0"), random(0, 10_000));
            assertSame(get(store, "n2"), random(2, 10_000));
        }
        assertThat(device.list("segments")).singleElement().asString().endsWith(".damaged");
    }

    @ParameterizedTest(name = "at byte {0}")
    @CsvSource({"15000, n2", "29000, n1"})
    void aBadSectorInASegmentCostsOnlyItsRecordAndSuspendsCollection(int bad, String spared) throws IOException {
        try (Onefold store = open(directory.resolve("live"))) {
            for (int i = 0; i < 3; i++) {
                put(store, "n" + i, random(i, 10_000));
            }
            Stores.copy(directory.resolve("live"), directory.resolve("cut"));
        }
        Device device =
                Stores.intercept(Device.class, new FolderDevice(directory.resolve("cut")), (method, arguments) -> {
                    if (method.equals("read")
                            && arguments[0].toString().startsWith("segments")
                            && (long) arguments[1] <= bad
                            && bad < (long) arguments[1] + (int) arguments[2]) {
                        throw new IOException("Input/output error");
                    }
                });
        try (Onefold store =
                open(List.of(device), new Wishes(false, null, null, null), 16 * MIB, RocksDatabase.FACTORY)) {
            assertThat(store.list("", "", 10)).containsExactly("n0", spared);
            assertThatThrownBy(() -> store.maintenance().collect()).hasMessageContaining(".damaged");
            assertThat(store.maintenance().verify().isReadable()).isFalse();
        }
    }
}
