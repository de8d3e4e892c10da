package io.onefold.server.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.server.Fixtures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class PutCommandTest extends CommandTestBase {

    @Test
    void noGpuStoresTheSameAndAServerSaysThatItsOwnSettingHolds() throws IOException {
        Run put = onefold("put", "--no-gpu", write("file", "content"), "bucket/key")
                .succeeds();

        assertThat(put.err().contains("--no-gpu is ignored")).isEqualTo(holder == Fixtures.Holder.SERVER);
        assertThat(onefold("get", "bucket/key", "-").succeeds().out()).isEqualTo("content");
    }

    @Test
    void aFolderComesBackAsItWas() throws IOException {
        Path source = temp.resolve("source");
        FileTime time = FileTime.from(Instant.parse("2001-02-03T04:05:06.789Z"));
        Path script = write("source/deep/er/run \u00e9\n.sh", "#!/bin/sh");
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("r-xr-----"));
        Files.setLastModifiedTime(script, time);
        Files.write(source.resolve("large"), Fixtures.randomBytes(1, 3 << 20));
        Files.createDirectory(source.resolve("empty"));
        Files.createSymbolicLink(source.resolve("link"), Path.of("../nowhere"));
        for (int i = 0; i < 100; i++) {
            write("source/many/" + i, "x".repeat(i));
        }

        assertThat(onefold("put", source, "bucket/in/", "--json")
                        .succeeds()
                        .json()
                        .get("objects")
                        .asInt())
                .isEqualTo(104);
        Path target = temp.resolve("new/target");
        assertThat(onefold("get", "bucket/in/", target).succeeds().err()).isEmpty();

        assertThat(Fixtures.namesUnder(target)).isEqualTo(Fixtures.namesUnder(source));
        for (String name : Fixtures.namesUnder(source)) {
            if (Files.isRegularFile(source.resolve(name))) {
                assertThat(target.resolve(name)).hasSameBinaryContentAs(source.resolve(name));
            }
        }
        Path restored = target.resolve(source.relativize(script));
        assertThat(Files.getLastModifiedTime(restored)).isEqualTo(time);
        assertThat(Files.getPosixFilePermissions(restored)).isEqualTo(Files.getPosixFilePermissions(script));
        assertThat(Files.readSymbolicLink(target.resolve("link"))).hasToString("../nowhere");
    }

    @Test
    void namesWhatItLeavesOutAndStoresTheRest() throws Exception {
        Path home = write("home/kept", "content").getParent();
        write("home/" + ("d".repeat(250) + "/").repeat(5) + "too-long", "content");
        String script = "mkfifo pipe && echo content > \"$(printf 'latin\\351')\"";
        assertThat(new ProcessBuilder("sh", "-c", script)
                        .directory(home.toFile())
                        .start()
                        .waitFor())
                .isZero();

        Run run = onefold("put", home, "bucket/", "--json")
                .exits(
                        1,
                        "too-long: its key would be longer",
                        "is not UTF-8",
                        "pipe: a socket, pipe or device",
                        "store: it is the store itself");

        assertThat(run.json().toString()).isEqualTo("{\"objects\":1,\"bytes\":7,\"skipped\":2,\"failed\":2}");
        assertThat(keys()).containsExactly("kept");
    }

    @Test
    void aFileKeepsItsNameUnderAPrefix() throws IOException {
        Path file = write("notes.txt", "content");

        assertThat(onefold("put", file, "bucket/docs/").succeeds().out()).isEqualTo("stored 1 object, 7 B\n");
        onefold("put", file, "bucket/other").succeeds();

        assertThat(keys()).containsExactly("docs/notes.txt", "other");
    }

    @Test
    void standardInputThatBreaksOrIsInterruptedLeavesTheEarlierObject() {
        shell.in = new ByteArrayInputStream("whole".getBytes(UTF_8));
        onefold("put", "-", "bucket/key").succeeds();

        shell.in = Fixtures.failingAfter(new byte[100], new IOException("Input/output error"));
        onefold("put", "-", "bucket/key").exits(1, "standard input: Input/output error");

        shell.in = new ByteArrayInputStream("half".getBytes(UTF_8));
        shell.stop.raise();
        assertThat(onefold("put", "-", "bucket/key").exitCode()).isEqualTo(1);

        assertThat(onefold("get", "bucket/key", "-").succeeds().out()).isEqualTo("whole");
    }

    @Test
    void refusesTheStoreAsItsSource() throws IOException {
        plant("key");

        onefold("put", store, "bucket/").exits(2, "inside the store's own folder");
    }

    @Test
    void showsProgressOnlyOnATerminal() throws IOException {
        Path file = write("file", "content");
        assertThat(onefold("put", file, "bucket/").succeeds().err()).isEmpty();

        shell.interactive = true;
        assertThat(onefold("put", file, "bucket/").succeeds().err())
                .contains("storing")
                .endsWith("\r\033[K");
    }
}
