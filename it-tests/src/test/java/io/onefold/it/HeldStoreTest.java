package io.onefold.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.onefold.core.Onefold;
import io.onefold.core.StoreLockedException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.S3Object;

/** What other processes can and cannot do with a store that one of them holds. */
class HeldStoreTest {
    private static final String BUCKET = "held";
    private static final Body FILE = new Body(Body.Kind.INCOMPRESSIBLE, 1, 3 << 20);

    private final Site site;

    HeldStoreTest(@TempDir Path folder) {
        this.site = new Site(folder);
    }

    @Test
    void aSecondProcessIsToldWhichServerHoldsTheStore() throws Exception {
        try (ServerProcess server = site.serve()) {
            assertRefused(Jdk.run(site.serveCommand()), server.pid());
            assertThatThrownBy(() -> Onefold.builder(site.store()).open())
                    .isInstanceOf(StoreLockedException.class)
                    .hasMessageContaining(Long.toString(server.pid()));

            server.s3().createBucket(r -> r.bucket(BUCKET));
            assertThat(site.run("ls").output()).contains(BUCKET);
        }
    }

    @Test
    void aCommandIsToldWhichApplicationHoldsTheStore() throws Exception {
        try (Onefold store = Onefold.builder(site.store()).open()) {
            // Closing any descriptor of a file drops a process's POSIX locks on it, so a refused open must not.
            assertThatThrownBy(() -> Onefold.builder(site.store()).open()).isInstanceOf(StoreLockedException.class);

            assertRefused(site.run("ls"), ProcessHandle.current().pid());
        }
    }

    @Test
    void theCommandsWorkThroughAServerAndAfterItIsKilled() throws Exception {
        Path source =
                Files.createDirectories(site.folder().resolve("source/deep")).getParent();
        Files.write(source.resolve("deep/a b+c%.bin"), FILE.bytes());
        Files.createFile(source.resolve("empty"));
        try (ServerProcess server = site.serve()) {
            site.run("put", "source", BUCKET + "/cli/").output();
            assertThat(server.s3()
                            .getObjectAsBytes(r -> r.bucket(BUCKET).key("cli/deep/a b+c%.bin"))
                            .asByteArray())
                    .isEqualTo(FILE.bytes());
            server.s3().putObject(r -> r.bucket(BUCKET).key("sdk"), RequestBody.fromBytes(FILE.bytes()));

            assertThat(json("ls", BUCKET, "--json").findValuesAsText("key"))
                    .containsExactly("cli/deep/a b+c%.bin", "cli/empty", "sdk");
            JsonNode stats = json("stats", "--json");
            assertThat(stats.get("givenBytes").asLong()).isEqualTo(2L * FILE.sizeBytes());
            assertThat(stats.get("uniqueBytes").asLong())
                    .isBetween((long) FILE.sizeBytes(), FILE.sizeBytes() * 11L / 10);

            site.run("get", BUCKET + "/cli/", "restored").output();
            assertThat(site.folder().resolve("restored/deep/a b+c%.bin")).hasBinaryContent(FILE.bytes());
            assertThat(site.folder().resolve("restored/empty")).isEmptyFile();

            site.run("rm", "--recursive", BUCKET + "/cli/").output();
            assertThat(server.s3().listObjectsV2(r -> r.bucket(BUCKET)).contents())
                    .extracting(S3Object::key)
                    .containsExactly("sdk");
            server.kill();
        }

        // The dead server's admin address is still in the store's folder.
        site.run("get", BUCKET + "/sdk", "offline").output();
        assertThat(site.folder().resolve("offline")).hasBinaryContent(FILE.bytes());
    }

    private JsonNode json(String... arguments) throws Exception {
        return new ObjectMapper().readTree(site.run(arguments).output());
    }

    private static void assertRefused(Jdk.Outcome outcome, long holder) {
        assertThat(outcome.status()).as(outcome.err()).isEqualTo(1);
        assertThat(outcome.err()).containsPattern("\\b" + holder + "\\b").doesNotContain("\tat ");
    }
}
