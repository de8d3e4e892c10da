package io.onefold.server.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanCommandTest {
    private static final String THREE = """
            {"groups": 8, "width": 3, "maxPerServer": 1, "servers": [
              {"name": "a", "rack": "r0", "capacity": "4TB"},
              {"name": "b", "rack": "r1", "capacity": 4000000000000},
              {"name": "c", "rack": "r2", "capacity": "4TB"}]}
            """;
    private static final String FOUR =
            THREE.replace("]}", ", {\"name\": \"d\", \"rack\": \"r2\", \"capacity\": \"4TB\"}]}");
    private static final String DISKS = THREE.replace(
            "\"capacity\": \"4TB\"",
            "\"devices\": [{\"name\": \"sda\", \"capacity\": \"1TB\"}, {\"name\": \"sdb\", \"capacity\": \"3TB\"}]");

    @TempDir
    Path temp;

    private final Run.Shell shell = new Run.Shell();

    private Path file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(temp, "input", ".json"), text);
    }

    private Run plan(String topology, Object... options) throws IOException {
        return shell.run(Stream.concat(Stream.of("plan", file(topology)), Stream.of(options))
                .toArray());
    }

    private Path saved(String topology) throws IOException {
        return file(plan(topology, "--json").succeeds().out());
    }

    @Test
    void showsLoadsCapacityFailuresAndMoves() throws IOException {
        assertThat(plan(FOUR, "--from", saved(THREE), "--erasure", "2+1")
                        .succeeds()
                        .out())
                .isEqualTo("""
                server  rack  capacity    used  components  distinguished  receives  sends
                a       r0     3.6 TiB  100.0%           6              6         0      2
                b       r1     3.6 TiB  100.0%           6              6         0      2
                c       r2     3.6 TiB  100.0%           6              6         0      2
                d       r2     3.6 TiB  100.0%           6              6         6      0

                groups      8 of 3 components, at most 1 per server
                code        2+1
                usable      14.6 TiB of 14.6 TiB (100.0%), for 9.7 TiB of data
                limited by  nothing: all devices fill together
                survives    the loss of 1 device, 1 server or 0 racks
                moves       6 components between servers: 25.0% of the data, at most 3.6 TiB
                """);
    }

    @Test
    void saysWhatLimitsCapacityAndWhatWouldHelp() throws IOException {
        assertThat(plan(THREE.replace("4000000000000", "\"8TB\"")).succeeds().out())
                .contains(
                        "(75.0%)",
                        "maxPerServer, which leaves room on b; a limit of 2 would give 100.0%", "1 server or 1 rack");
        assertThat(plan(FOUR.replace("\"groups\": 8", "\"groups\": 2"), "--minimal")
                        .succeeds()
                        .out())
                .contains("(75.0%)", "rounding to whole components", "4 groups would give 100.0%");
    }

    @Test
    void capacitiesMayBeMereWeights() throws IOException {
        String weights = THREE.replace("\"4TB\"", "1").replace("4000000000000", "3");
        assertThat(plan(weights).succeeds().out())
                .containsSubsequence("100.0%", "33.3%", "(60.0%)", "leaves room on b");
    }

    @Test
    void aForgottenUnitIsPointedOut() throws IOException {
        plan(FOUR.replace("4000000000000", "4000")).exits(0, "'b' has only 3.9 KiB, beside 3.6 TiB");
        assertThat(plan(FOUR.replace("4000000000000", "\"4GB\"")).succeeds().err())
                .isEmpty();
    }

    @Test
    void theTransfersAreTheSlotsWhoseServerChanges() throws IOException {
        JsonNode before = plan(THREE, "--json").succeeds().json().get("arrangement");
        JsonNode after = plan(FOUR, "--json", "--minimal", "--from", file(before.toString()))
                .succeeds()
                .json();
        long changed = IntStream.range(0, 24)
                .filter(slot -> !before.get(slot / 3)
                        .get(slot % 3)
                        .equals(after.get("arrangement").get(slot / 3).get(slot % 3)))
                .count();
        assertThat(after.get("transfers").asLong()).isEqualTo(changed).isEqualTo(6);
        assertThat(after.has("devices")).isFalse();
    }

    @Test
    void doublingAloneMovesNothing() throws IOException {
        JsonNode doubled = plan(FOUR.replace("\"groups\": 8", "\"groups\": 32"), "--json", "--from", saved(FOUR))
                .succeeds()
                .json();
        assertThat(doubled.get("transfers").asInt()).isZero();
        assertThat(doubled.at("/arrangement/27")).hasSize(3).isEqualTo(doubled.at("/arrangement/3"));
        plan(FOUR.replace("\"groups\": 8", "\"groups\": 4"), "--from", saved(FOUR))
                .exits(1, "8 groups, which cannot become 4");
        plan(FOUR.replace("\"width\": 3", "\"width\": 2"), "--from", saved(FOUR))
                .exits(1, "the width cannot change");
    }

    @Test
    void aRenamedServerIsEmptiedAndSaysSo() throws IOException {
        assertThat(plan(THREE.replace("\"b\"", "\"B\""), "--from", saved(THREE))
                        .succeeds()
                        .out())
                .contains("8 components between servers", "empties     b, which the topology no longer has");
    }

    @Test
    void devicesGoThroughFromAndAReplacedOneMovesNothingBetweenServers() throws IOException {
        JsonNode first = plan(DISKS, "--json").succeeds().json();
        assertThat(first.at("/arrangement/0")).extracting(JsonNode::asText).containsExactlyInAnyOrder("a", "b", "c");
        assertThat(first.at("/servers/0/devices").findValuesAsText("components"))
                .containsExactly("2", "6");
        assertThat(plan(DISKS, "--from", saved(DISKS)).succeeds().out()).contains("moves       nothing", "  sdb ");
        JsonNode replaced = plan(DISKS.replace("sda", "sdc"), "--json", "--from", saved(DISKS))
                .succeeds()
                .json();
        assertThat(List.of(
                        replaced.get("transfers").asInt(),
                        replaced.get("localMoves").asInt()))
                .containsExactly(0, 4);
        assertThat(plan(DISKS.replace("sda", "sdc"), "--from", saved(DISKS))
                        .succeeds()
                        .out())
                .contains("moves       4 components within servers");
    }

    @Test
    void racksAreOptionalUnlessAPolicyNeedsThem() throws IOException {
        String bare =
                "{\"width\": 2, \"servers\": [{\"name\": 1, \"capacity\": \"1T\"}, {\"name\": 2, \"capacity\": \"9T\"}]}";
        assertThat(plan(bare).succeeds().out()).contains("64 of 2 components, at most 1 per server", "1+1, assumed");
        plan(bare, "--racks", "spread").exits(1, "'1' has none");
        String wide = FOUR.replace("\"width\": 3", "\"width\": 2");
        assertThat(plan(wide, "--racks", "spread", "--json")
                        .succeeds()
                        .json()
                        .at("/survives/racks")
                        .asInt())
                .isEqualTo(1);
        assertThat(plan(wide, "--racks", "together", "--json")
                        .succeeds()
                        .json()
                        .at("/survives/racks")
                        .asInt())
                .isZero();
    }

    @Test
    void aFileAsPeopleSaveItGivesTheSamePlan() throws IOException {
        Run clean = plan(FOUR, "--json").succeeds();
        String typed = FOUR.replace("\"4TB\"}]", "\"4 tb\",}, ] // the last\n")
                .replace("4000000000000", "4e12")
                .replace("\"groups\": 8", "\"Groups\": \"8\"")
                .replace("maxPerServer\": 1", "max_per_server\": 1.0");
        for (byte[] bytes : List.of(
                ("\uFEFF" + FOUR.replace("\n", "\r\n")).getBytes(UTF_8),
                FOUR.getBytes(UTF_16),
                typed.getBytes(UTF_8))) {
            shell.in = new ByteArrayInputStream(bytes);
            assertThat(shell.run("plan", "-", "--json")).isEqualTo(clean);
        }
        plan(FOUR.replace("maxPerServer", "maxPerSever")).exits(0, "unknown key 'maxPerSever'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "width": 3       | "width": 5             | need 5 servers, and there are 3: add 2 more, or raise maxPerServer to 2
            "width": 3,      | ``                     | has no width
            "width": 3       | "width": 3, "width": 2 | Duplicate field 'width'
            "width": 3       | "width": 2.5           | width must be a whole number
            "groups": 8      | "groups": 900000000    | use at most 5592405 groups
            "groups": 8      | "groups": 1e999999999  | groups must be a whole number
            "groups": 8,     | "groups": 8            | line 1, column 14: not valid JSON
            4000000000000    | "4,000 GB"             | servers[1].capacity is wrong: '4,000 GB' is not a size
            4000000000000    | -1                     | '-1' is not a size
            4000000000000    | 0                      | to empty a server or device, leave it out
            4000000000000    | null                   | ('b') needs either a capacity or devices
            4000000000000    | 1, "devices": []       | not both
            "name": "b"      | "name": "a"            | two servers are named 'a'
            "name": "b",     | ``                     | servers[1].name is missing
            "servers"        | "nodes"                | servers is missing
            """)
    void aMistakeIsNamed(String right, String wrong, String message) throws IOException {
        plan(THREE.replace(right, wrong)).exits(1, message);
    }

    @Test
    void soIsAWrongFileOrOption() throws IOException {
        plan("").exits(1, "is empty");
        plan(THREE, "--from", file(THREE)).exits(1, "--from takes the output of 'onefold plan --json'");
        plan(THREE, "--from", file("[[\"a\", \"b\", \"c\"], [\"a\"]]")).exits(1, "group 1 has 1 components");
        plan(THREE, "--from", file(plan(THREE).out())).exits(1, "--from takes the output of 'onefold plan --json'");
        plan(THREE, "--from", temp).exits(1, "is a folder");
        plan(THREE, "--erasure", "4+2").exits(2, "width is 3");
        plan(THREE, "--minimal", "--racks", "spread").exits(2, "ignores racks");
        plan(THREE, "--racks", "far").exits(2, "any, together or spread");
    }
}
