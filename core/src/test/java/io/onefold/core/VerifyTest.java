package io.onefold.core;

import static io.onefold.core.Samples.MIB;
import static io.onefold.core.Samples.edited;
import static io.onefold.core.Samples.join;
import static io.onefold.core.Samples.random;
import static io.onefold.core.Stores.assertSame;
import static io.onefold.core.Stores.files;
import static io.onefold.core.Stores.flipBit;
import static io.onefold.core.Stores.get;
import static io.onefold.core.Stores.open;
import static io.onefold.core.Stores.put;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.internal.Engine;
import io.onefold.core.internal.Settings;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.fingerprint.CpuFingerprints;
import io.onefold.core.internal.fingerprint.FingerprintBackend;
import io.onefold.core.internal.folders.Wishes;
import io.onefold.core.internal.index.RocksDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VerifyTest {
    @TempDir
    Path directory;

    @ParameterizedTest(name = "at {0} of the pack")
    @ValueSource(doubles = {0, 0.2, 0.99999})
    void itNamesWhatDamageAffectsAndIsQuietOnceThatIsStoredAgain(double where) throws IOException {
        byte[] data = random(1, 4 * MIB);
        try (Onefold store = open(directory)) {
            put(store, "hit", data);
            put(store, "hit through its base", edited(data, 1, 5000));
            put(store, "sound", random(2, 2 * MIB));
            assertThat(store.maintenance().verify().problems()).isEmpty();
        }
        Path pack = files(directory.resolve("packs")).getFirst();
        flipBit(pack, (long) (where * Files.size(pack)));
        try (Onefold store = open(directory)) {
            DamageReport report = store.maintenance().repair();
            assertThat(report.isReadable()).isFalse();
            assertThat(report.problems()).anyMatch(problem -> problem.contains(pack.toString()));
            assertThat(report.affectedNames()).containsExactly("hit", "hit through its base");
            assertThat(store.protection().survivableFailures()).isNegative();
        }
        try (Onefold store = open(directory)) {
            put(store, "hit", data);
            assertThat(store.maintenance().verify().problems()).isEmpty();
            assertThat(store.protection().survivableFailures()).isZero();
            store.maintenance().collect();
            assertThat(pack).doesNotExist();
            assertSame(get(store, "hit through its base"), edited(data, 1, 5000));
        }
    }

    @Test
    void aWatcherHearsEachStageGoFromNothingToAll() throws IOException {
        List<Maintenance.Progress> heard = new ArrayList<>();
        try (Onefold store = open(directory)) {
            put(store, "first", random(1, 2 * MIB));
            put(store, "second", random(2, 2 * MIB));
            store.maintenance().collect();
            store.maintenance().watched(heard::add).throttled(0.9).verify();
            store.maintenance().watched(heard::add).collect();
        }
        for (String stage : List.of("checking packs", "following references", "deleting dead packs")) {
            List<Maintenance.Progress> steps =
                    heard.stream().filter(step -> step.stage().equals(stage)).toList();
            assertThat(steps.getFirst().done()).as(stage).isZero();
            assertThat(steps.getLast().done())
                    .as(stage)
                    .isPositive()
                    .isEqualTo(steps.getFirst().total());
        }
    }

    @Test
    void whatOnlySharesADamagedPackIsNotNamedAndCollectionMovesItToSafety() throws IOException {
        try (Onefold store = open(directory)) {
            put(store, "hit", join(random(1, 2 * MIB), random(2, 2 * MIB)));
            put(store, "spared", random(2, 2 * MIB));
        }
        Path pack = files(directory.resolve("packs")).getFirst();
        flipBit(pack, MIB);
        try (Onefold store = open(directory)) {
            assertThat(store.maintenance().verify().affectedNames()).containsExactly("hit");
            assertThat(store.maintenance().collect().warnings())
                    .singleElement()
                    .asString()
                    .contains("damaged");
            Files.delete(pack);
            assertSame(get(store, "spared"), random(2, 2 * MIB));
        }
    }

    @Test
    void itFindsABlockThatWasStoredUnderAWrongAddress() throws IOException {
        Function<Keyring, FingerprintBackend> faulty = keys -> new CpuFingerprints(Keyring.generate(new Random(1)));
        Settings settings = new Settings(
                List.of(new FolderDevice(directory)),
                new Wishes(true, null, null, null),
                true,
                8 * MIB,
                RocksDatabase.FACTORY,
                faulty);
        try (Onefold store = Engine.open(settings)) {
            put(store, "name", random(1, 5000));
        }
        try (Onefold store = open(directory)) {
            DamageReport report = store.maintenance().verify();
            assertThat(report.problems()).anyMatch(problem -> problem.contains("fingerprint"));
            assertThat(report.affectedNames()).containsExactly("name");
        }
    }

    @Test
    void damageDeepInTheIndexIsFoundByTheReadThatMeetsItAndRebuilt() throws IOException {
        byte[] archive = Archives.tar(
                        Archives.Dialect.V7,
                        1,
                        IntStream.range(0, 5000).mapToObj(i -> random(i, 300)).toList())
                .bytes();
        try (Onefold store = open(directory)) {
            put(store, "name", archive);
        }
        Path table = files(directory.resolve("index")).getFirst();
        flipBit(table, Files.size(table) / 3);
        try (Onefold store = open(directory)) {
            assertSame(get(store, "name"), archive);
            put(store, "more", random(1, 2 * MIB));
            assertThat(store.maintenance().verify().problems()).isEmpty();
        }
    }
}
