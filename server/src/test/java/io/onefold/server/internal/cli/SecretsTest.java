package io.onefold.server.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways to give a key or passphrase, and to change it. */
class SecretsTest {
    private static final String PASSPHRASE = "cr\u00e8me br\u00fbl\u00e9e ";

    @TempDir
    Path temp;

    private final Run.Shell shell = new Run.Shell();

    @Test
    void aPassphraseIsTheSameFromAVariableAFileOrAPrompt() throws IOException {
        shell.environment = Map.of("ONEFOLD_PASSPHRASE", PASSPHRASE);
        onefold("put", "-", "bucket/key").succeeds();

        shell.environment = Map.of("ONEFOLD_PASSPHRASE", "a mistake");
        assertThat(onefold("ls").exits(1, "wrong passphrase").err()).doesNotContain("mistake");
        Path saved = Files.writeString(temp.resolve("saved"), "\uFEFF" + PASSPHRASE + "\r\n");
        onefold("ls", "--passphrase-file", saved).succeeds();
        Files.writeString(saved, PASSPHRASE, StandardCharsets.UTF_16);
        onefold("ls", "--passphrase-file", saved).exits(2, "not UTF-8");
        shell.environment = Map.of();
        onefold("ls").exits(1, "is encrypted", "ONEFOLD_PASSPHRASE");
        shell.prompt = question -> Optional.of(PASSPHRASE);
        onefold("ls").succeeds();
    }

    @Test
    void aSecretThatCannotBeMeantMakesNoStore() throws IOException {
        Path file = temp.resolve("file");
        Map.of(
                        "\r\n",
                        "is empty",
                        "one\ntwo\n",
                        "more than one line",
                        "caf\u00e9",
                        "not UTF-8",
                        "x".repeat(5000),
                        "over 4 KiB")
                .forEach((content, message) -> {
                    assertThatCode(() -> Files.writeString(file, content, StandardCharsets.ISO_8859_1))
                            .doesNotThrowAnyException();
                    onefold("put", "-", "bucket/key", "--passphrase-file", file).exits(2, message);
                });
        onefold("put", "-", "bucket/key", "--key-file", Files.writeString(file, "short"))
                .exits(1, "is no key file");
        onefold("put", "-", "bucket/key", "--key-file", temp.resolve("none")).exits(1, "no such file");
        onefold("put", "-", "bucket/key", "--key-file", temp).exits(2, "is not a file");
        onefold("put", "-", "bucket/key", "--key-file", file, "--passphrase-file", file)
                .exits(2, "not both");
        shell.environment = Map.of("ONEFOLD_PASSPHRASE", "");
        onefold("put", "-", "bucket/key").exits(2, "ONEFOLD_PASSPHRASE is empty");
        onefold("serve", "--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0").exits(2, "is empty");

        assertThat(temp.resolve("store")).doesNotExist();
    }

    @Test
    void rekeyShutsOutTheOldSecret() throws IOException {
        Path first = Files.writeString(temp.resolve("first"), "1".repeat(64));
        Path second = Files.writeString(temp.resolve("second"), "2".repeat(64));
        shell.in = new ByteArrayInputStream("content".getBytes(UTF_8));
        onefold("put", "-", "bucket/key", "--key-file", first).succeeds();
        onefold("ls").exits(1, "--key-file");

        onefold("rekey", "--key-file", second, "--new-key-file", second).exits(1, "wrong key file");
        onefold("rekey", "--key-file", first).exits(2, "--new-key-file");
        onefold("rekey", "--key-file", first, "--new-key-file", second).succeeds();
        onefold("ls", "--key-file", first).exits(1, "wrong key file");

        Iterator<String> answers =
                List.of("one", "other", "same", "same", "same").iterator();
        shell.prompt = question -> Optional.of(answers.next());
        onefold("rekey", "--key-file", second).exits(2, "differ");
        onefold("rekey", "--key-file", second).succeeds();
        assertThat(onefold("get", "bucket/key", "-").succeeds().out()).isEqualTo("content");
    }

    private Run onefold(Object... args) {
        return shell.run(Stream.concat(Stream.of(args), Stream.of("--data", temp.resolve("store")))
                .toArray());
    }
}
