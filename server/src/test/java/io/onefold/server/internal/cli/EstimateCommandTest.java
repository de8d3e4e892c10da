package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.onefold.server.Fixtures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EstimateCommandTest {
    private static final byte[] FIRST = Fixtures.randomBytes(1, 4 << 20);
    private static final byte[] SECOND = Fixtures.slightlyChanged(FIRST);

    @TempDir
    Path temp;

    private final Run.Shell shell = new Run.Shell();
    private Path folder;
    private Path first;

    @BeforeEach
    void makeFolder() throws IOException {
        folder = temp.resolve("folder");
        Files.createDirectories(folder.resolve("b/empty"));
        first = Files.write(folder.resolve("a"), FIRST);
        Files.write(folder.resolve("b/copy"), FIRST);
        Files.write(folder.resolve("c"), SECOND);
        Files.createSymbolicLink(folder.resolve("loop"), Path.of("."));
    }

    @Test
    void saysWhatPutThenStoresAndWritesNothing() throws IOException {
        List<String> before = Fixtures.namesUnder(temp);
        JsonNode estimate = shell.run("estimate", folder, "--json").succeeds().json();
        assertThat(Fixtures.namesUnder(temp)).isEqualTo(before);
        assertThat(DataOption.DEFAULT_FOLDER).doesNotExist();

        shell.run("put", folder, "bucket/", "--data", temp.resolve("store")).succeeds();
        JsonNode stats = shell.run("stats", "--json", "--data", temp.resolve("store"))
                .succeeds()
                .json();
        for (String exact : List.of("/objects", "/givenBytes", "/uniqueBytes", "/saved/duplicateBytes")) {
            assertThat(estimate.at(exact).asLong())
                    .as(exact)
                    .isPositive()
                    .isEqualTo(stats.at(exact).asLong());
        }
        for (String close : List.of("/storedBytes", "/saved/deltaBytes")) {
            assertThat(estimate.at(close).asLong())
                    .as(close)
                    .isPositive()
                    .isCloseTo(stats.at(close).asLong(), withinPercentage(3));
        }
        assertThat(estimate.get("pessimistic").asBoolean()).isFalse();
    }

    @Test
    void filesAndStandardInputCountTogether() {
        shell.in = new ByteArrayInputStream(SECOND);
        shell.interactive = true;

        Run run = shell.run("estimate", first, "-").succeeds();

        assertThat(run.out())
                .contains("8.0 MiB  in 2 objects", "times smaller")
                .containsPattern("deltas +[34].\\d MiB")
                .doesNotContain("may save more");
        assertThat(run.err()).contains("reading");
    }

    @Test
    void noDeltasSavesNoneByThem() throws IOException {
        JsonNode estimate = shell.run("estimate", "--no-deltas", "--json", folder)
                .succeeds()
                .json();

        assertThat(estimate.at("/saved/deltaBytes").asInt(-1)).isZero();
        assertThat(estimate.get("storedBytes").asInt()).isGreaterThan(2 * FIRST.length);
    }

    @Test
    void saysWhenARealStoreMaySaveMore() {
        shell.in = new ByteArrayInputStream(SECOND) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                first.toFile().delete();
                return super.read(buffer, offset, length);
            }
        };

        assertThat(shell.run("estimate", first, "-").succeeds().out()).contains("may save more");
    }

    @Test
    void goesOnPastWhatItCannotRead() {
        shell.in = Fixtures.failingAfter(new byte[0], new IOException("Input/output error"));

        Run run = shell.run("estimate", "-", first).exits(1, "not counted: standard input: Input/output error");

        assertThat(run.out()).contains("4.0 MiB  in 1 object; 1 FAILED");
    }

    @Test
    void aMistakeIsNamedBeforeAnythingIsRead() throws IOException {
        shell.in = new ByteArrayInputStream(FIRST);

        assertThat(shell.run("estimate", "-", temp.resolve("missing"))
                        .exits(1, "missing: no such file")
                        .out())
                .isEmpty();
        shell.run("estimate", "-", "-").exits(2, "give - once");
        shell.run("estimate", "-", "").exits(2, "is empty");
        shell.run("estimate").exits(2, "PATH");
        assertThat(shell.in.available()).isEqualTo(FIRST.length);
    }
}
