package io.onefold.server.internal.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Onefold;
import io.onefold.server.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataFoldersTest {
    @TempDir
    Path temp;

    private DataFolders folders;
    private Credentials generated;

    @BeforeEach
    void generate() throws IOException {
        folders = DataFolders.of(temp.resolve("a"), temp.resolve("b"), temp.resolve("c"));
        Onefold.builder(folders.given()).erasure(2, 1).open().close();
        generated = Credentials.loadOrGenerate(folders);
    }

    @Test
    void keysThatWereEditedInOneFolderReachTheOthers() throws IOException {
        Path edited = Files.writeString(
                temp.resolve("b/credentials"), "\uFEFFaws_access_key_id=new\r\naws_secret_access_key=keys\r\n");
        Files.setLastModifiedTime(edited, FileTime.from(Instant.now().plusSeconds(1)));

        assertThat(Credentials.loadOrGenerate(folders)).isEqualTo(new Credentials("new", "keys"));
        assertThat(temp.resolve("a/credentials")).hasSameBinaryContentAs(edited);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\0\0\0", "aws_access_key_id=decayed\naws_secret_access_key=quietly\n"})
    void aCopyThatDecayedIsOutvotedAndReplaced(String content) throws IOException {
        Path file = temp.resolve("a/credentials");
        FileTime modified = Files.getLastModifiedTime(file);
        Files.setLastModifiedTime(Files.writeString(file, content), modified);

        assertThat(Credentials.loadOrGenerate(folders)).isEqualTo(generated);
        assertThat(file).hasSameBinaryContentAs(temp.resolve("b/credentials"));
    }

    @Test
    void theLogbookOutlivesAFolderAndADamagedCopy() throws IOException {
        Logbook logbook = new Logbook(folders);
        logbook.note(Logbook.Event.SCRUBBED);
        Fixtures.wipe(temp.resolve("a"));
        Files.writeString(temp.resolve("b/maintenance"), "scrubbed 20\0\n\nnonsense");

        assertThat(new Logbook(folders).last(Logbook.Event.SCRUBBED))
                .isPresent()
                .isEqualTo(logbook.last(Logbook.Event.SCRUBBED));
    }
}
