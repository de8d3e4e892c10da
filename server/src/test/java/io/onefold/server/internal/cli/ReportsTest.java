package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.onefold.server.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportsTest extends CommandTestBase {

    @Test
    void keysStayText() throws IOException {
        String key = "a\n\033[2J\u009b\u202e\\\u00e9";
        plant(key);

        assertThat(onefold("ls", "bucket").succeeds().out())
                .endsWith("  a\\n\\u{1b}[2J\\u{9b}\\u{202e}\\\\\u00e9\n")
                .hasLineCount(1);
        assertThat(onefold("ls", "bucket", "--json").succeeds().out()).matches("[ -~\n]+");
        assertThat(keys()).containsExactly(key);
        assertThat(onefold("get", "bucket/" + key + "2", "-")
                        .exits(1, "\\u{1b}")
                        .err())
                .hasLineCount(1)
                .doesNotContain("\033");
    }

    @Test
    void listsBucketsAndPrefixes() throws IOException {
        plant("a/1", "ab", "b");

        assertThat(onefold("ls").succeeds().out()).endsWith(" 6 B  bucket  (3 objects)\n");
        assertThat(onefold("ls", "bucket/a", "--json").succeeds().json().findValuesAsText("key"))
                .containsExactly("a/1", "ab");
        assertThat(onefold("ls", "bucket/c", "--json").succeeds().json().get("objects"))
                .isEmpty();
        assertThat(onefold("ls", "missing", "--json")
                        .exits(1, "missing", "'onefold ls' shows")
                        .out())
                .isEmpty();
    }

    @Test
    void statsShowWhatDeduplicationSaved() throws IOException {
        int sizeBytes = 4 << 20;
        Path file = Files.write(temp.resolve("file"), Fixtures.randomBytes(1, sizeBytes));
        for (String location : List.of("bucket/a/1", "bucket/b/1", "other/1")) {
            onefold("put", file, location).succeeds();
        }

        JsonNode stats = onefold("stats", "--json").succeeds().json();
        assertThat(stats.get("givenBytes").asInt()).isEqualTo(3 * sizeBytes);
        assertThat(stats.get("uniqueBytes").asInt()).isBetween(sizeBytes, sizeBytes + 65_536);
        assertThat(stats.get("storedBytes").asInt()).isBetween(sizeBytes, 2 * sizeBytes);
        assertThat(onefold("stats", "bucket", "--json")
                        .succeeds()
                        .json()
                        .get("givenBytes")
                        .asInt())
                .isEqualTo(2 * sizeBytes);
        assertThat(onefold("stats", "bucket/a/", "--json")
                        .succeeds()
                        .json()
                        .get("givenBytes")
                        .asInt())
                .isEqualTo(sizeBytes);
        assertThat(onefold("stats").succeeds().out()).contains("12.0 MiB  in 3 objects and 2 buckets", "times smaller");
    }

    @Test
    void statsSplitTheSaving() throws IOException {
        int sizeBytes = 4 << 20;
        byte[] first = Fixtures.randomBytes(1, sizeBytes);
        byte[] halfTheBits = Fixtures.randomBytes(2, 3 * sizeBytes);
        for (int at = 0; at < halfTheBits.length; at++) {
            halfTheBits[at] &= 15;
        }
        List<byte[]> contents = List.of(first, first, first, Fixtures.slightlyChanged(first), halfTheBits);
        for (int number = 0; number < contents.size(); number++) {
            onefold("put", Files.write(temp.resolve("file"), contents.get(number)), "bucket/" + number)
                    .succeeds();
        }

        JsonNode stats = onefold("stats", "--json").succeeds().json();
        int duplicates = stats.at("/saved/duplicateBytes").asInt();
        int deltas = stats.at("/saved/deltaBytes").asInt();
        int compression = stats.at("/saved/compressionBytes").asInt();
        assertThat(duplicates).isCloseTo(2 * sizeBytes, withinPercentage(2));
        assertThat(deltas).isCloseTo(sizeBytes, withinPercentage(10));
        assertThat(compression).isCloseTo(halfTheBits.length / 2, withinPercentage(15));
        assertThat(duplicates + deltas + compression)
                .isEqualTo(stats.get("givenBytes").asInt()
                        - stats.get("storedBytes").asInt());
        assertThat(onefold("stats").succeeds().out())
                .containsPattern("duplicates +8.0 MiB  saved, 28.[56]% of given")
                .containsPattern("deltas +[34].\\d MiB  saved")
                .containsPattern("compression +[56].\\d MiB  saved");
    }

    @Test
    void statsShowNoSavingWhereThereIsNone() throws IOException {
        onefold("put", Files.write(temp.resolve("file"), Fixtures.randomBytes(1, 2 << 20)), "bucket/key")
                .succeeds();
        onefold("rm", "bucket/key").succeeds();

        assertThat(onefold("stats").succeeds().out())
                .containsPattern("duplicates +0 B  saved; .*removed objects add 2.0 MiB")
                .containsPattern("compression +0 B  saved; the index")
                .doesNotContain("%", "smaller");
    }

    @Test
    void noDeltasHoldsUnlessAServerDecides() throws IOException {
        byte[] first = Fixtures.randomBytes(1, 2 << 20);
        onefold("put", Files.write(temp.resolve("first"), first), "bucket/").succeeds();
        Path second = Files.write(temp.resolve("second"), Fixtures.slightlyChanged(first));

        Run put = onefold("put", "--no-deltas", second, "bucket/").succeeds();

        int deltas = onefold("stats", "--json")
                .succeeds()
                .json()
                .at("/saved/deltaBytes")
                .asInt(-1);
        if (holder == Fixtures.Holder.SERVER) {
            assertThat(put.err()).contains("--no-deltas is ignored");
            assertThat(deltas).isPositive();
        } else {
            assertThat(put.err()).isEmpty();
            assertThat(deltas).isZero();
        }
    }
}
