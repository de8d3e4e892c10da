package io.onefold.server.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.server.Fixtures;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class GetCommandTest extends CommandTestBase {

    @Test
    void noKeyEscapesTheTarget() throws IOException {
        Path area = Files.createDirectories(temp.resolve("area"));
        plant(
                "../up",
                "a/../../up",
                area + "/absolute",
                "a//b",
                "./dot",
                "..",
                "nul\0",
                "n".repeat(300),
                "content/",
                "good/file");

        Run run = onefold("get", "bucket/", area.resolve("target"), "--json").exits(1, "not restored: bucket/../up");

        assertThat(run.json().get("failed").asInt()).isEqualTo(9);
        assertThat(Fixtures.namesUnder(area)).containsExactly("target", "target/good", "target/good/file");
        onefold("get", "bucket/..", area).exits(1, "not restored");
    }

    @Test
    void linksInTheTargetAreNeverFollowed() throws IOException {
        Path victim = write("outside/victim", "untouched");
        Path target = Files.createDirectories(temp.resolve("target"));
        Files.createSymbolicLink(target.resolve("folder"), victim.getParent());
        Files.createSymbolicLink(target.resolve("file"), victim);
        plantWithMode("planted", victim.getParent().toString(), "120777");
        plant("folder/victim", "folder/new/deep", "planted/victim", "file");

        onefold("get", "bucket/", target).exits(1, "folder is a symbolic link", "planted is a symbolic link");

        assertThat(Fixtures.namesUnder(victim.getParent())).containsExactly("victim");
        assertThat(victim).hasContent("untouched");
        assertThat(target.resolve("file")).hasContent("file");
    }

    @Test
    void ofAFileAndAFolderWithOneNameTheFileWins() throws IOException {
        plant("a", "a/b", "z");

        onefold("get", "bucket/", temp.resolve("target")).exits(1, "not restored: bucket/a/b", "needs a folder");

        assertThat(Fixtures.namesUnder(temp.resolve("target"))).containsExactly("a", "z");
    }

    @Test
    void neverWritesIntoTheStore() throws IOException {
        plant("store/planted", "beside");

        onefold("get", "bucket/", store.getParent()).exits(1, "is the store itself");
        onefold("get", "bucket/beside", store.resolve("planted")).exits(2, "inside the store's own folder");

        assertThat(store.resolve("planted")).doesNotExist();
        assertThat(store.resolveSibling("beside")).hasContent("beside");
    }

    @Test
    void restoresNoSetUserIdBit() throws IOException {
        plantWithMode("program", "content", "104755");

        onefold("get", "bucket/program", temp).succeeds();

        assertThat(Files.getAttribute(temp.resolve("program"), "unix:mode")).isEqualTo(0100755);
    }

    @Test
    void aPrivateFileStaysPrivateWhenItIsReplaced() throws IOException {
        plant("key");
        Path file = Files.setPosixFilePermissions(write("file", "old"), PosixFilePermissions.fromString("rw-r-----"));

        onefold("get", "bucket/key", file).succeeds();

        assertThat(file).hasContent("key");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-r-----");
    }

    @Test
    void writesIntoAPipeAndDoesNotReplaceIt() throws Exception {
        plant("key");
        Path pipe = temp.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();

        CompletableFuture<Run> run = CompletableFuture.supplyAsync(() -> onefold("get", "bucket/key", pipe));

        try (InputStream in = new FileInputStream(pipe.toFile())) {
            assertThat(in.readNBytes(10)).asString(UTF_8).isEqualTo("key");
        }
        assertThat(run.get().succeeds().out()).isEmpty();
    }

    @Test
    void whatIsMissingCreatesNothing() throws IOException {
        plant("folder/key");
        Path target = temp.resolve("target");

        onefold("get", "bucket/nothing", target).exits(1, "there is no object bucket/nothing");
        onefold("get", "bucket/nothing/", target).exits(1, "no objects under bucket/nothing/");
        onefold("get", "bucket/folder", target).exits(1, "onefold get bucket/folder/ DIR");
        onefold("get", "missing/", target).exits(1, "missing");

        assertThat(target).doesNotExist();
    }

    @Test
    void outputThatCannotBeWrittenIsAFailure() throws IOException {
        plant("key");
        shell.out = OutputStream.nullOutputStream();
        shell.out.close();

        onefold("get", "bucket/key", "-").exits(1, "cannot write to standard output");
        onefold("ls", "bucket").exits(1, "cannot write to standard output");
        onefold("stats", "--json").exits(1, "cannot write to standard output");
    }
}
