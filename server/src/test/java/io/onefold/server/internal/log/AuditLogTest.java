package io.onefold.server.internal.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditLogTest {
    @TempDir
    Path temp;

    private static List<AuditEntry> deleting(String key) {
        return List.of(new AuditEntry(
                Instant.EPOCH,
                "",
                "s3",
                "ann",
                "",
                "DeleteObject",
                Map.of("key", key, "versionId", ""),
                AuditEntry.OK));
    }

    @Test
    void itFollowsARotationAndOutlivesAFailure() throws IOException {
        Path file = Files.createDirectory(temp.resolve("logs")).resolve("audit");
        AuditLog log = AuditLog.in(file, Duration.ZERO);
        log.record(deleting("a\nb"));
        Files.move(file.getParent(), temp.resolve("old"));
        log.record(deleting("missed"));
        Files.createDirectory(file.getParent());
        Thread.currentThread().interrupt();
        log.record(deleting("later"));

        assertThat(Thread.interrupted()).isTrue();
        log.close();
        assertThat(temp.resolve("old/audit")).hasContent("""
                {"time":"1970-01-01T00:00:00Z","via":"s3","user":"ann","action":"DeleteObject","target":{"key":"a\\nb"},"result":"OK"}""");
        assertThat(Files.readString(file)).hasLineCount(1).contains("later");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    @Test
    void untilItLooksAgainItsLinesGoToTheRenamedFile() throws IOException {
        try (AuditLog log = AuditLog.in(temp.resolve("audit"), Duration.ofDays(1))) {
            log.record(deleting("first"));
            Files.move(temp.resolve("audit"), temp.resolve("audit.1"));
            log.record(deleting("second"));
        }
        assertThat(Files.readAllLines(temp.resolve("audit.1"))).hasSize(2);
    }

    @Test
    void oneThatCannotBeWrittenIsRefused() {
        assertThatThrownBy(() -> AuditLog.in(temp.resolve("absent/audit")))
                .hasMessageContaining("audit log cannot be written");
    }
}
