package io.onefold.core;

import static io.onefold.core.Samples.edited;
import static io.onefold.core.Samples.random;
import static io.onefold.core.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeltaTest {
    private static final byte[] FIRST = random(1, 3 * Samples.MIB);
    private static final byte[] SECOND = edited(FIRST, 2, 5000);

    @TempDir
    Path directory;

    /** Stores in a run of its own, and returns how much the packs grew. */
    private long add(String name, byte[] bytes) throws IOException {
        Stores.open(directory).close();
        long before = Stores.packBytes(directory);
        try (Onefold store = Stores.open(directory)) {
            Stores.put(store, name, bytes);
        }
        return Stores.packBytes(directory) - before;
    }

    private void assertStored(String name, byte[] bytes) throws IOException {
        try (Onefold store = Stores.open(directory)) {
            Stores.assertSame(Stores.get(store, name), bytes);
        }
    }

    @Test
    void aCopyWithChangesInEveryBlockCostsLittleMoreThanTheChanges() throws IOException {
        add("first", FIRST);
        assertThat(add("second", SECOND)).isLessThan(FIRST.length / 25);
        assertStored("second", SECOND);
        try (Onefold store = Stores.open(directory)) {
            StoreStats stats = store.stats();
            assertThat(stats.deltaSavedBytes()).isBetween(FIRST.length * 96L / 100, (long) FIRST.length + 10_000);
            assertThat(stats.uniqueBytes()).isGreaterThan(FIRST.length * 199L / 100);
        }
    }

    @Test
    void basesAreFoundInAnyOrderAndAfterTheIndexIsRebuilt() throws IOException {
        List<byte[]> files = new ArrayList<>(
                IntStream.range(0, 200).mapToObj(i -> random(i, 10_000)).toList());
        long first = add("first", Archives.tar(Archives.Dialect.GNU, 1, files).bytes());
        Stores.deleteIndex(directory);
        Collections.shuffle(files, new Random(1));
        files.replaceAll(file -> edited(file, 1, 3000));
        byte[] second = Archives.tar(Archives.Dialect.GNU, 2, files).bytes();
        assertThat(add("second", second)).isLessThan(first / 15);
        Stores.deleteIndex(directory);
        assertStored("second", second);
    }

    @Test
    void aBlockTooChangedForItsSketchIsFoundAfterItsNeighbour() throws IOException {
        List<byte[]> files =
                IntStream.range(0, 200).mapToObj(i -> random(i, 10_000)).toList();
        long first = add("first", Archives.tar(Archives.Dialect.GNU, 1, files).bytes());
        List<byte[]> changed = new ArrayList<>();
        for (byte[] file : files) {
            // Three fifths are new, so that most sketches share nothing.
            changed.add(Samples.join(Arrays.copyOf(file, 4000), random(1000 + changed.size(), 6000)));
        }
        assertThat(add("second", Archives.tar(Archives.Dialect.GNU, 2, changed).bytes()))
                .isLessThan(first * 65 / 100);
    }

    @Test
    void unrelatedDataAndDataStoredWithoutDeltasStayWhole() throws IOException {
        add("text", text(1, 2 * Samples.MIB));
        add("first", FIRST);
        add("other", random(7, 2 * Samples.MIB));
        try (Onefold store = Onefold.builder(directory).deltas(false).open()) {
            Stores.put(store, "second", SECOND);
            assertThat(store.stats().deltaSavedBytes()).isZero();
        }
    }

    @Test
    void aLongSeriesGetsFreshBasesAndDoesNotDecay() throws IOException {
        byte[] version = random(1, 400 * Samples.KIB);
        List<Long> costs = new ArrayList<>();
        try (Onefold store = Stores.open(directory)) {
            // Each night changes 1.6%, so against the first the last would cost 70% of a whole copy.
            for (int night = 0; night < 80; night++) {
                version = edited(version, night, 500);
                byte[] tonight = version;
                Stores.put(store, "night" + night, tonight);
                Stores.assertSame(Stores.get(store, "night" + night), tonight);
                costs.add(store.stats().uniqueBytes() - store.stats().deltaSavedBytes());
            }
        }
        assertThat((costs.get(79) - costs.get(39)) / 40).isLessThan(version.length * 35L / 100);
    }

    @Test
    void aBaseThatLooksLikeAZstdDictionaryIsStillJustBytes() throws IOException {
        byte[] first = Samples.join(HexFormat.of().parseHex("37a430ec"), random(1, 20_000));
        byte[] second = edited(first, 1, 9000);
        add("first", first);
        assertThat(add("second", second)).isLessThan(Stores.SMALLEST_METADATA_PACK_BYTES + 2000);
        assertStored("second", second);
    }

    @ParameterizedTest(name = "index rebuilt: {0}")
    @ValueSource(booleans = {false, true})
    void storingALostBaseAgainHealsItsDeltas(boolean rebuilt) throws IOException {
        add("first", FIRST);
        Path bases = Stores.files(directory.resolve("packs")).getFirst();
        add("second", SECOND);
        // Something else that the bases could become deltas against when they come back.
        try (Onefold store = Onefold.builder(directory).deltas(false).open()) {
            Stores.put(store, "decoy", edited(FIRST, 3, 20_000));
        }
        add("more decoys", edited(FIRST, 4, 40));
        Files.delete(bases);
        if (rebuilt) {
            Stores.deleteIndex(directory);
        }
        assertThatThrownBy(() -> assertStored("second", SECOND)).isInstanceOf(CorruptDataException.class);
        add("first", FIRST);
        assertStored("second", SECOND);
    }

    @Test
    void aDeltaWhoseBaseIsDamagedIsAMiss() throws IOException {
        add("first", FIRST);
        Path bases = Stores.files(directory.resolve("packs")).getFirst();
        add("second", SECOND);
        Stores.flipBit(bases, Samples.MIB);
        assertThatThrownBy(() -> assertStored("second", SECOND)).isInstanceOf(CorruptDataException.class);
        add("again", SECOND);
        assertStored("second", SECOND);
    }

    @Test
    void aDeltaAgainstAnAbandonedWriteKeepsItsBase() throws IOException {
        try (Onefold store = Stores.open(directory);
                Session second = store.session()) {
            Blob blob;
            try (Session abandoned = store.session()) {
                Stores.write(abandoned, FIRST);
                blob = Stores.write(second, SECOND);
            }
            Stores.keep(second, "second", blob);
            assertThat(store.stats().deltaSavedBytes()).isGreaterThan(FIRST.length / 2);
        }
        assertStored("second", SECOND);
    }
}
