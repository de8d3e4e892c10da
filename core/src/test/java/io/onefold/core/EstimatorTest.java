package io.onefold.core;

import static io.onefold.core.Samples.edited;
import static io.onefold.core.Samples.random;
import static io.onefold.core.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EstimatorTest {
    @TempDir
    Path directory;

    private List<Path> history() throws IOException {
        List<Path> files = new ArrayList<>();
        byte[] database = text(1, 6 * Samples.MIB);
        List<byte[]> members = Archives.members(1, 300);
        for (int day = 0; day < 3; day++) {
            database = edited(database, day, 8000);
            files.add(Files.write(directory.resolve("db" + day), database));
            files.add(Files.write(
                    directory.resolve("tar" + day),
                    Archives.tar(Archives.Dialect.PAX, day, members).bytes()));
            files.add(Files.write(directory.resolve("small" + day), text(day, 200 * day)));
        }
        return files;
    }

    @ParameterizedTest(name = "deltas {0}, as streams {1}")
    @CsvSource({"true,false", "true,true", "false,false"})
    void itSaysWhatAStoreThenReports(boolean deltas, boolean asStreams) throws IOException {
        List<Path> files = history();
        StoreStats estimate;
        try (Estimator estimator = new Estimator(deltas, 128 << 20)) {
            for (Path file : files) {
                if (asStreams) {
                    estimator.add(new ByteArrayInputStream(Files.readAllBytes(file)));
                } else {
                    estimator.add(file);
                }
            }
            estimate = estimator.stats();
            assertThat(estimator.isPessimistic()).isFalse();
            assertThat(estimator.givenBytes())
                    .isEqualTo(files.stream()
                            .mapToLong(file -> file.toFile().length())
                            .sum());
        }
        assertThat(Stores.files(directory)).containsExactlyInAnyOrderElementsOf(files);
        try (Onefold store =
                Onefold.builder(directory.resolve("store")).deltas(deltas).open()) {
            for (Path file : files) {
                store.put(file.toString(), file);
            }
        }
        try (Onefold store = Stores.open(directory.resolve("store"))) {
            StoreStats real = store.stats();
            assertThat(estimate.uniqueBytes()).isEqualTo(real.uniqueBytes());
            assertThat(estimate.deltaSavedBytes()).isCloseTo(real.deltaSavedBytes(), Percentage.withPercentage(2));
            assertThat(estimate.storedBytes()).isCloseTo(real.storedBytes(), Percentage.withPercentage(2));
        }
    }

    @Test
    void filesLargerThanItsMemoryAreStillBasesAndStreamsAreNot() throws IOException {
        byte[] first = random(1, 80 * Samples.MIB);
        byte[] second = edited(first, 1, 20_000);
        try (Estimator files = new Estimator(true, 32 << 20);
                Estimator streams = new Estimator(true, 32 << 20)) {
            files.add(Files.write(directory.resolve("first"), first));
            files.add(Files.write(directory.resolve("second"), second));
            assertThat(files.isPessimistic()).isFalse();
            assertThat(files.stats().storedBytes()).isLessThan(first.length * 105L / 100);

            streams.add(new ByteArrayInputStream(first));
            streams.add(new ByteArrayInputStream(second));
            assertThat(streams.isPessimistic()).isTrue();
        }
    }

    @Test
    void moreBlocksThanItCanRememberMakeItPessimistic() throws IOException {
        List<byte[]> members =
                IntStream.range(0, 40_000).mapToObj(i -> random(i, 300)).toList();
        Path archive = Files.write(
                directory.resolve("tar"),
                Archives.tar(Archives.Dialect.V7, 1, members).bytes());
        try (Estimator estimator = new Estimator(true, 32 << 20)) {
            estimator.add(archive);
            estimator.add(archive);
            assertThat(estimator.isPessimistic()).isTrue();
            assertThat(estimator.stats().blocks()).isBetween(45_000L, 82_000L);
        }
    }

    @Test
    void aFileThatVanishesIsNoFailure() throws IOException {
        byte[] first = random(1, 2 * Samples.MIB);
        try (Estimator estimator = new Estimator(true, 32 << 20)) {
            estimator.add(Files.write(directory.resolve("first"), first));
            Files.delete(directory.resolve("first"));
            estimator.add(Files.write(directory.resolve("second"), edited(first, 1, 9000)));
            assertThat(estimator.isPessimistic()).isTrue();
            assertThat(estimator.stats().storedBytes()).isGreaterThan(first.length * 19L / 10);
        }
    }
}
