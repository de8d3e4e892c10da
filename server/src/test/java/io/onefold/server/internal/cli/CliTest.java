package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.server.internal.text.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.TypeConversionException;

class CliTest {
    @TempDir
    Path temp;

    private final Run.Shell shell = new Run.Shell();

    static Stream<String> commands() {
        return Commands.parser().getSubcommands().values().stream()
                .flatMap(command -> Stream.concat(Stream.of(command), command.getSubcommands().values().stream()))
                .map(command -> command.getCommandSpec().qualifiedName().substring("onefold ".length()));
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyCommandHasHelpWithAnExample(String command) {
        List<String> words = List.of(command.split(" ", -1));
        Run help = shell.run((Object[]) (command + " --help").split(" ", -1)).succeeds();

        assertThat(shell.run("--help").succeeds().out()).contains("  " + words.getFirst() + " ");
        assertThat(help.out()).containsSubsequence("Example", "onefold " + command);
        assertThat(shell.run((Object[]) ("help " + command).split(" ", -1))).isEqualTo(help);
        if (!help.out().contains("Actions:") && !command.equals("completion")) {
            assertThat(help.out()).contains("--json");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            frobnicate                  | there is no command
            ls --frobnicate             | --frobnicate
            put --speed 9 - bucket/key  | there is no option '--speed'
            put - abc/k --data other    | --erasure 1+1
            put - abc/k --erasure 2+1   | needs 3 folders, and got 1
            serve --erasure 2           | is not K+M
            serve --erasure 0+1         | at least 1
            serve --erasure 30+3        | at most 32
            serve --gc-interval 5       | not a length of time
            serve --scrub-interval 0s   | write off
            ls --data=a --data=./a      | each once
            ls --data=a --data=a/b      | inside it
            ls --passphrase=hidden      | there is no option '--passphrase'
            ls s3://bucket              | without s3://
            put -                       | BUCKET/KEY
            put - bucket/               | needs a whole key
            put src bucket/key          | bucket/key/
            get bucket/ -               | needs a folder
            get bucket/key - --json     | cannot share
            serve --tls-cert pom.xml    | give both --tls-cert and --tls-key
            serve --tls-cert=pom.xml --tls-key=none | there is no file 'none'
            serve --domain *.example.com | with no scheme, port or wildcard
            user                        | ACTION
            user create ann             | the actions are
            user add                    | onefold user add NAME
            user rm-key ann             | NAME ACCESS_KEY
            user rm ann --credentials-file=-     | takes no --credentials-file
            user add ann --credentials-file=-    | one line 'aws_access_key_id
            quota bucket/key 1GB        | a whole bucket
            quota bucket 0              | write none
            quota bucket 1,5GB          | is not a size
            quota bucket 1 000          | is not a size
            quota bucket 1.5            | needs a unit
            quota bucket 1000PB         | too large
            ls --versions               | needs a bucket
            get bucket/a/ x --version-id=null   | needs one object
            rm bucket/key --version-id=         | is empty
            rm bucket --version-id=null         | needs one object
            rm -r bucket/a/ --version-id=null   | neither
            rm bucket --versions                | add --recursive
            rm bucket/key --bypass-governance   | needs --version-id
            serve --listen 9000         | is not HOST:PORT
            serve --listen [::1]:70000  | is not HOST:PORT
            """)
    void wrongUsageExitsWithTwoAndMakesNoStore(String line, String message) {
        Object[] args = Stream.concat(Stream.of(line.split(" ")), Stream.of("--data", temp.resolve("store")))
                .toArray();

        assertThat(shell.run(args).exits(2, message, "--help").out()).isEmpty();
        assertThat(temp).isEmptyDirectory();
    }

    @Test
    void mostCommandsAndAllBadNamesCreateNoStore() {
        Path store = temp.resolve("store");

        shell.run("ls", "--data", store).exits(1, "there is no store", "name one with --data");
        shell.run("ls", "--data", temp).exits(1, "there is no store", "name one with --data");
        for (String command : List.of("stats", "gc", "verify", "repair", "rekey")) {
            shell.run(command, "--data", store).exits(1, "there is no store");
        }
        shell.run("put", "-", "Bad_Name/key", "--data", store).exits(1, "a bucket's name has");
        shell.run("put", "-", "bucket/" + "k".repeat(1025), "--data", store).exits(1, "1,024");
        shell.run("user", "add", "Ann", "--data", store).exits(1, "lower-case");
        shell.run("user", "add-key", "ann", "--data", store).exits(1, "there is no store");
        shell.run("quota", "bucket", "1GB", "--data", store).exits(1, "there is no store");
        shell.run("rm", "bucket/key", "--data", store).exits(1, "there is no store");
        shell.run("get", "bucket/key", "-", "--data", store).exits(1, "there is no store");
        shell.run("put", temp.resolve("missing"), "bucket/key", "--data", store).exits(1, "missing: no such file");

        assertThat(temp).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({
        "4TB, 4000000000000",
        "512 MiB, 536870912",
        "1.5g, 1610612736",
        "2Ki, 2048",
        "' 1 kb ', 1000",
        "12, 12",
        "12 bytes, 12"
    })
    void sizesReadAsPeopleTypeThem(String text, long bytes) {
        assertThat(Sizes.parse(text)).isEqualTo(bytes);
    }

    @Test
    void aSizeIsShownInTheUnitThatItRoundsTo() {
        assertThat(Text.size((1 << 20) - 1)).isEqualTo("1.0 MiB");
        assertThat(Text.size(1023)).isEqualTo("1023 B");
    }

    @ParameterizedTest
    @CsvSource({
        "90s, PT90S",
        "1h30m, PT90M",
        "' 7 Days ', P7D",
        "1.5h, PT90M",
        "'1 hour, 5 min', PT65M",
        "2w, P14D",
        "250ms, PT0.25S",
        "OFF, PT0S"
    })
    void intervalsReadAsPeopleTypeThem(String text, Duration expected) {
        assertThat(Intervals.parse(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "10", "-1h", "1h30", "1,5h", "1 month", "0m", "999999999999999999w"})
    void anUnclearIntervalIsRefused(String text) {
        assertThatThrownBy(() -> Intervals.parse(text)).isInstanceOf(TypeConversionException.class);
    }
}
