package io.onefold.server.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.onefold.objects.LifecycleRule;
import io.onefold.server.Fixtures;
import io.onefold.server.internal.storage.EmbeddedStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @TempDir
    Path temp;

    private final Run.Shell shell = new Run.Shell();

    private Path config(String text) throws IOException {
        return Files.writeString(temp.resolve("onefold.toml"), text);
    }

    private Run put(Object... options) {
        return shell.run(Stream.concat(Stream.of("put", "-", "bucket/key"), Stream.of(options))
                .toArray());
    }

    @Test
    void flagsComeBeforeTheEnvironmentAndThatBeforeTheFile() throws IOException {
        Path file = config("data = 'of the file'\nlisten = '127.0.0.1:0'");

        put("--config", file).succeeds();
        assertThat(temp.resolve("of the file")).isNotEmptyDirectory();

        shell.environment = Map.of(
                "ONEFOLD_CONFIG",
                file.toString(),
                "ONEFOLD_DATA",
                temp.resolve("variable").toString());
        put("--data", temp.resolve("flag")).succeeds();
        assertThat(temp.resolve("flag")).isNotEmptyDirectory();
        assertThat(temp.resolve("variable")).doesNotExist();

        put().succeeds();
        assertThat(temp.resolve("variable")).isNotEmptyDirectory();
    }

    @Test
    void aFileFromAWindowsEditorReadsLikeAnyOther() throws IOException {
        put("--config", config("\uFEFF# Größe\r\n\r\n data\t= [\"ä\",\r\n 'b'] # two \r\nerasure = '1+1'  \r\n"))
                .succeeds();

        assertThat(shell.run("stats", "--json", "--data", temp.resolve("ä"), "--data", temp.resolve("b"))
                        .succeeds()
                        .out())
                .contains("\"parityFragments\":1");
    }

    @Test
    void anotherEncodingIsNamed() throws IOException {
        put("--config", Files.writeString(temp.resolve("wide"), "data = 'a'", UTF_16))
                .exits(2, "save it as UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            lisen = 'x'                  | unknown key 'lisen'; the nearest is 'listen'
            GC_INTERVAL = '1h'           | the nearest is 'gc-interval'
            scrub = '1h'                 | the nearest is 'scrub-interval'
            data-dir = 'x'               | the nearest is 'data'
            [server]                     | no section
            data = 'a'; data = 'b'       | each key once
            #; listen = 127.0.0.1:9000   | line 2
            data = “a”                   | plain quotes
            data = "a\\new"              | single quotes
            data = '~/a'                 | write it in full
            data = ''                    | --data is empty
            data = []                    | names no folder
            listen = ['a:1', 'b:2']      | one value
            gc-interval = 5              | gc-interval in
            no-gpu = 'perhaps'           | no-gpu in
            log = 'loud'                 | error, warn, info, debug
            secret-key = hunter2         | line 1
            access-key = 'only'          | set both
            """)
    void aMistakeIsNamedAndNothingIsMade(String lines, String message) throws IOException {
        Run run = shell.run("serve", "--config", config(lines.replace("; ", "\n")))
                .exits(2, message);

        assertThat(run.err()).doesNotContain("hunter2");
        assertThat(temp.toFile().list()).containsExactly("onefold.toml");
    }

    @Test
    void aRankDoesNotTakeTheMachinesStoreAndItsFailureIsAudited() throws IOException {
        Path file = config("data = 'store'\naudit-log = 'audit'");

        shell.run("checkpoint", "rm", "--rank=0", "--peers=127.0.0.1:1", "old", "--config", file)
                .exits(2, "--data");
        shell.run("tier", "rm", "--site=paris", "backups/key", "--config", file).exits(2, "--cloud");

        assertThat(Files.readString(temp.resolve("audit")))
                .containsSubsequence("onefold checkpoint rm", "Failed", "onefold tier rm", "Started", "Failed");
    }

    @Test
    void aBadVariableAndAMissingFileAreNamed() {
        shell.run("ls", "--config", temp.resolve("absent")).exits(2, "absent");
        shell.environment = Map.of("ONEFOLD_ERASURE", "two");
        shell.run("ls").exits(2, "(--erasure comes from ONEFOLD_ERASURE)");
        shell.environment = Map.of("ONEFOLD_DATA", ",");
        shell.run("ls").exits(2, "ONEFOLD_DATA names no folder");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            endpoint,   http://127.0.0.1:1
            site,       paris
            cloud,      s3://vault/tier
            cloud,      vault
            rack,       left
            peer-listen, 0.0.0.0:7000
            domain,     *.example
            tls-cert,   absent
            key-file,   absent
            erasure,    2+1
            bandwidth,  5
            log-format, xml
            audit-log,  absent/audit
            """)
    void anErrorAboutASettingNamesWhereItCameFrom(String key, String value) throws IOException {
        String variable = "ONEFOLD_" + key.toUpperCase(Locale.ROOT).replace('-', '_');
        Object[] serve = {"serve", "--data", temp.resolve("store"), "--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0"
        };
        shell.stop.raise();
        shell.environment =
                Map.of(variable, value, "ONEFOLD_GC_INTERVAL", "2h", "ONEFOLD_CLUSTER_SECRET", "s".repeat(16));
        assertThat(shell.run(serve).err())
                .contains("--" + key + " comes from " + variable)
                .doesNotContain("GC_INTERVAL");

        Path file = config(key + " = '" + value + "'");
        shell.environment = Map.of("ONEFOLD_CONFIG", file.toString(), "ONEFOLD_CLUSTER_SECRET", "s".repeat(16));
        assertThat(shell.run(serve).err()).contains("--" + key + " comes from " + key + " in " + file);
    }

    @Test
    void aStrongerSourceOverridesAnotherWayToGiveTheSecret() throws IOException {
        Path file = config("data = 'store'\nkey-file = 'absent'");
        shell.environment = Map.of("ONEFOLD_PASSPHRASE", "open sesame");
        put("--config", file).succeeds();

        shell.environment = Map.of();
        shell.run("ls", "--config", file, "--passphrase-file", Files.writeString(temp.resolve("phrase"), "open sesame"))
                .succeeds();
    }

    @Test
    void onlyCommandsThatMayChangeTheStoreAreAudited() throws IOException {
        Path file = config("data = 'store'\naudit-log = 'audit'");

        JsonNode key = shell.run("user", "add", "list", "--json", "--config", file)
                .succeeds()
                .json();
        shell.run("user", "list", "--config", file).succeeds();
        shell.run("ls", "--config", file).succeeds();

        assertThat(Files.readAllLines(temp.resolve("audit")))
                .satisfiesExactly(
                        started -> assertThat(started).contains("user add", "Started"),
                        issued -> assertThat(issued)
                                .contains(key.get("accessKey").asText())
                                .doesNotContain(key.get("secretKey").asText()),
                        ended -> assertThat(ended).contains("user add", "OK"));
    }

    @Test
    void whatTheRulesDeleteInACollectionIsAudited() throws IOException {
        Path file = config("data = 'store'\naudit-log = 'audit'");
        put("--config", file).succeeds();
        try (EmbeddedStorage storage = Fixtures.openStorage(temp.resolve("store"))) {
            LifecycleRule rule = LifecycleRule.named("all").withExpiryDate(LocalDate.of(2020, 1, 1));
            storage.objectStore().configure("bucket", settings -> settings.withLifecycle(List.of(rule)));
        }
        shell.run("gc", "--config", file).succeeds();
        assertThat(Files.readString(temp.resolve("audit")))
                .contains(
                        "\"via\":\"lifecycle\",\"action\":\"DeleteObject\",\"target\":{\"bucket\":\"bucket\",\"key\":\"key\"}");
    }

    @Test
    void theManualNamesEveryKeyAndTheSampleHasNoOther() throws IOException {
        assertThat(Files.readString(Path.of("../docs/configuration.md")))
                .contains(Settings.keys().stream().map(key -> "`" + key + "`").toList());
        String uncommented =
                Files.readString(Path.of("../deploy/onefold.toml")).replaceAll("(?m)^# (?=[a-z-]+ = )", "");
        assertThat(ConfigFile.read(config(uncommented), Settings.keys())).containsKeys("data", "tls-cert");
    }
}
