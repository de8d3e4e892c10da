package io.onefold.server.internal.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.server.Fixtures;
import io.onefold.server.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrailTest {
    @Test
    void accessKeysAndTheKeysOfAFailedDeletionAreNamed(@TempDir Path temp) throws IOException {
        Path store = temp.resolve("store");
        Path audit = temp.resolve("audit");
        String accessKey;
        try (Node node = Node.builder(store)
                .listen(Fixtures.ANY_PORT)
                .adminListen(Fixtures.ANY_PORT)
                .auditLog(audit)
                .start()) {
            AdminPort admin = AdminPort.withToken(node, store);
            accessKey = node.objects().users().add("ann").id();

            admin.send(Route.REVOKE_KEY, "{\"accessKey\": \"hunter2\"}", "name", "ann");
            admin.send(Route.REVOKE_KEY, "{\"accessKey\": \"" + accessKey + "\"}", "name", "ann");
            admin.send(
                    Route.ADD_KEY,
                    "{\"accessKey\": \"second-key\", \"secretKey\": \"hunter2-hunter2\"}",
                    "name",
                    "ann");
            admin.send(Route.DELETE_VERSIONS, "[{\"key\": \"tuesday\", \"versionId\": \"null\"}]", "bucket", "absent");
            admin.send(Route.DELETE_OBJECTS, "[\"monday\"]", "bucket", "absent");
        }

        assertThat(Files.readAllLines(audit))
                .hasSize(5)
                .anyMatch(line -> line.contains("second-key") && line.contains("\"OK\""))
                .anyMatch(line -> line.contains("tuesday") && line.contains("NoSuchBucket"))
                .noneMatch(line -> line.contains("hunter2"))
                .anyMatch(line -> line.contains(accessKey) && line.contains("\"OK\""))
                .anyMatch(line -> line.contains("monday") && line.contains("NoSuchBucket"));
    }
}
