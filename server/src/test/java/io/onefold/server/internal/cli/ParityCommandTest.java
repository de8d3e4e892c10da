package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParityCommandTest {
    @TempDir
    Path temp;

    private final Run.Shell shell = new Run.Shell();
    private final byte[] bytes = new byte[600_000];
    private Path image;
    private Path set;

    @BeforeEach
    void prepare() throws IOException {
        new SplittableRandom(1).nextBytes(bytes);
        image = Files.write(temp.resolve("disk\u001b.img"), bytes);
        set = temp.resolve("set");
    }

    private void rot(int from, int to) throws IOException {
        FileTime time = Files.getLastModifiedTime(image);
        byte[] changed = bytes.clone();
        Arrays.fill(changed, from, to, (byte) 0);
        Files.setLastModifiedTime(Files.write(image, changed), time);
    }

    @Test
    void damageIsFoundByBlockAndRepaired() throws IOException {
        JsonNode stats = shell.run("parity", "create", "--erasure", "6+3", "--out", set, "--json", image)
                .succeeds()
                .json();
        assertThat(stats.get("inputBytes").asLong()).isEqualTo(bytes.length);
        assertThat(shell.run("parity", "verify", set).succeeds().out()).contains("no damage");
        rot(10_000, 20_000);
        assertThat(shell.run("parity", "verify", set).exits(1, "parity repair").out())
                .contains("disk\\u{1b}.img: damaged, 2 blocks at bytes 8192-24575");
        assertThat(shell.run("parity", "repair", set, "--json")
                        .succeeds()
                        .json()
                        .at("/findings/0/repaired")
                        .asBoolean())
                .isTrue();
        assertThat(image).hasBinaryContent(bytes);
    }

    @Test
    void whatIsBeyondRepairIsNamed() throws IOException {
        assertThat(shell.run("parity", "create", "--erasure", "6+3", "--out", set, image)
                        .succeeds()
                        .out())
                .contains("--survive-files");
        rot(0, 400_000);
        assertThat(shell.run("parity", "repair", set)
                        .exits(1, "nothing was changed")
                        .out())
                .contains("CANNOT BE REBUILT");
    }

    @Test
    void anEditIsUndoneOnlyOnRequest() throws IOException {
        shell.run("parity", "create", "--erasure", "6+3", "--survive-files", "1", "--out", set, image)
                .succeeds();
        Files.writeString(image, "edited");
        shell.run("parity", "repair", set).exits(1, "--restore-edited");
        assertThat(image).hasContent("edited");
        shell.run("parity", "repair", "--restore-edited", set).succeeds();
        assertThat(image).hasBinaryContent(bytes);
    }

    @Test
    void anEditBeyondRollingBackIsNotTakenForDamage() throws IOException {
        shell.run("parity", "create", "--erasure", "6+3", "--out", set, image).succeeds();
        Files.writeString(image, "edited");

        assertThat(shell.run("parity", "repair", set)
                        .exits(1, "changed too much to be rolled back")
                        .err())
                .doesNotContain("missing file", "--restore-edited");
        shell.run("parity", "repair", "--restore-edited", set).exits(1, "nothing was changed");
        assertThat(image).hasContent("edited");
    }

    @Test
    void mistakesAreExplained() {
        shell.run("parity", "create", "--erasure", "6+0", "--out", set, image).exits(2, "M of 1 or more");
        shell.run("parity", "create", "--erasure", "6+3", "--block-size", "4GB", "--out", set, image)
                .exits(2, "too large");
        shell.run("parity", "create", "--erasure", "6+3", "--out", set, temp.resolve("typo"))
                .exits(1, "typo: no such file");
        shell.run("parity", "verify", set).exits(1, "there is no parity set");
    }
}
