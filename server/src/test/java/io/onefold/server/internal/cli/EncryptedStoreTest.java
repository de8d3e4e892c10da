package io.onefold.server.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Secret;
import io.onefold.server.Fixtures;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EncryptedStoreTest extends StoreTestBase {
    private Path key;

    @BeforeEach
    void makeKey() throws IOException {
        useFolders("store");
        key = Files.writeString(temp.resolve("key"), "0123456789abcdef".repeat(4) + "\n");
    }

    @Test
    void noFileShowsANameOrContentAndOnlyTheOwnerReadsTheKeys() throws IOException {
        Secret secret = Secret.keyFile(key);
        hold(builder -> builder.encryption(secret));
        put(FIRST, "private-bucket/private-name", "--key-file", key).succeeds();
        put("private-content".getBytes(UTF_8), "private-bucket/small", "--key-file", key)
                .succeeds();
        assertNothingShows();
        onefold("gc", "--key-file", key).succeeds();
        onefold("verify", "--key-file", key).succeeds();

        assertHolds("private-bucket/private-name", FIRST, "--key-file", key);
        assertThat(onefold("stats", "--key-file", key).succeeds().out()).contains("AES-256-GCM");
        assertNothingShows();
    }

    private void assertNothingShows() throws IOException {
        for (Path file : Fixtures.filesUnder(folders.getFirst())) {
            String content = Files.readString(file, StandardCharsets.ISO_8859_1);
            for (String text : List.of("private-", new String(FIRST, 1000, 32, StandardCharsets.ISO_8859_1))) {
                assertThat(content.contains(text))
                        .as("%s shows plain text", file)
                        .isFalse();
            }
            if (content.contains("aws_secret") || content.contains("\"token\"")) {
                assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
            }
        }
    }

    @Test
    void aKeyIsRefusedByAStoreThatIsNotEncrypted() throws IOException {
        put(SECOND, "bucket/plain").succeeds();
        hold();

        put(FIRST, "bucket/secret", "--key-file", key).exits(1, "is not encrypted");
        assertThat(onefold("ls", "bucket").succeeds().out()).doesNotContain("secret");
    }
}
