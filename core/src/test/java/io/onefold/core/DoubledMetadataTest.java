package io.onefold.core;

import static io.onefold.core.Samples.KIB;
import static io.onefold.core.Samples.MIB;
import static io.onefold.core.Samples.random;
import static io.onefold.core.Stores.files;
import static io.onefold.core.Stores.flipBit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.folders.Wishes;
import io.onefold.core.internal.index.RocksDatabase;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A store without parity keeps its metadata twice. */
class DoubledMetadataTest {
    private static final int SECTOR_BYTES = 4 * KIB;

    @TempDir
    Path directory;

    private static ByteBuffer metadata(int bytes) {
        return ByteBuffer.wrap(random(1, bytes));
    }

    /** Stores a root and its block, and returns their pack. */
    private Path fill(int bytes) throws IOException {
        try (Onefold store = Stores.open(directory)) {
            commit(store, bytes);
        }
        return files(directory.resolve("packs")).getFirst();
    }

    private static void commit(Onefold store, int bytes) throws IOException {
        try (Session session = store.session()) {
            session.commit(List.of(new RootChange("root", null, session.write(new Block(List.of(), metadata(bytes))))));
        }
    }

    private static void assertHolds(Onefold store, int bytes) throws IOException {
        try (Session session = store.session()) {
            Block block =
                    session.read(List.of(session.root("root").orElseThrow())).getFirst();
            assertThat(block.bytes().equals(metadata(bytes))).isTrue();
        }
    }

    @Test
    void anySectorMayBeWipedWithTheIndexLostToo() throws IOException {
        Path pack = fill(10 * KIB);
        byte[] original = Files.readAllBytes(pack);
        assertThat(original).hasSize(6 * SECTOR_BYTES);
        for (int start = 0; start < original.length; start += SECTOR_BYTES) {
            byte[] damaged = original.clone();
            Arrays.fill(damaged, start, start + SECTOR_BYTES, (byte) 0);
            Files.write(pack, damaged);
            Stores.deleteIndex(directory);
            try (Onefold store = Stores.open(directory)) {
                DamageReport report = store.maintenance().verify();
                assertThat(report.isReadable()).isTrue();
                assertThat(report.problems()).containsExactly(pack + " is damaged");
                assertThat(store.protection().isWritable()).isTrue();
                assertThat(store.maintenance().scrub().repairedCount()).isEqualTo(1);
                assertThat(pack).hasBinaryContent(original);
                assertHolds(store, 10 * KIB);
            }
        }
    }

    @ParameterizedTest(name = "sector {0}")
    @ValueSource(ints = {0, 1})
    void theSmallestPackSurvivesASectorThatCannotBeRead(int sector) throws IOException {
        Path pack = fill(10);
        AtomicBoolean bad = new AtomicBoolean(true);
        Device device = Stores.intercept(Device.class, new FolderDevice(directory), (method, arguments) -> {
            if (method.equals("rename") && pack.endsWith(arguments[1].toString())) {
                bad.set(false);
            }
            if (bad.get()
                    && method.equals("read")
                    && pack.endsWith(arguments[0].toString())
                    && (long) arguments[1] < (sector + 1L) * SECTOR_BYTES
                    && (long) arguments[1] + (int) arguments[2] > (long) sector * SECTOR_BYTES) {
                throw new IOException("Input/output error");
            }
        });
        try (Onefold store =
                Stores.open(List.of(device), new Wishes(false, null, null, null), 16 * MIB, RocksDatabase.FACTORY)) {
            assertHolds(store, 10);
            assertThat(store.maintenance().scrub().isReadable()).isTrue();
        }
        assertThat(bad).as("the file was written anew").isFalse();
    }

    @Test
    void aReadTakesEachCellFromEitherImageAndMendsBoth() throws IOException {
        Path pack = fill(300 * KIB);
        byte[] original = Files.readAllBytes(pack);
        flipBit(pack, 10 * KIB);
        flipBit(pack, original.length / 2 + 200 * KIB);
        try (Onefold store = Stores.open(directory)) {
            assertHolds(store, 300 * KIB);
            assertThat(store.protection().damagedReads()).isPositive();
        }
        assertThat(pack).hasBinaryContent(original);
    }

    @Test
    void theSameCellInBothImagesIsALoss() throws IOException {
        Path pack = fill(300 * KIB);
        flipBit(pack, 10 * KIB);
        flipBit(pack, Files.size(pack) / 2 + 20 * KIB);
        try (Onefold store = Stores.open(directory)) {
            assertThatThrownBy(() -> assertHolds(store, 300 * KIB)).isInstanceOf(CorruptDataException.class);
            assertThat(store.maintenance().repair().isReadable()).isFalse();
        }
    }

    @Test
    void eachFragmentOfACodeWithoutParityIsDoubled() throws IOException {
        List<Path> folders = List.of(directory.resolve("a"), directory.resolve("b"));
        try (Onefold store = Onefold.builder(folders).erasure(2, 0).open()) {
            commit(store, 10 * KIB);
        }
        for (Path folder : folders) {
            flipBit(files(folder.resolve("packs")).getFirst(), KIB);
        }
        try (Onefold store = Onefold.builder(folders).open()) {
            assertThat(store.maintenance().scrub().repairedCount()).isEqualTo(2);
            assertThat(store.maintenance().verify().problems()).isEmpty();
            assertHolds(store, 10 * KIB);
        }
    }
}
