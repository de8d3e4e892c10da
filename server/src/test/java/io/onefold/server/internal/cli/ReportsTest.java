package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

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
        assertThat(onefold("ls", "missing", "--json").exits(1, "missing").out()).isEmpty();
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
}
