package io.onefold.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.StoreLockedException;
import io.onefold.server.internal.admin.AdminAccess;
import io.onefold.server.internal.admin.RemoteStorage;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeTest {
    @TempDir
    Path store;

    @Test
    void generatesKeysOnceIntoAPrivateFile() throws IOException {
        String keys;
        try (Node node = Fixtures.startNode(store)) {
            Path file = node.credentialsFile().orElseThrow();
            keys = Files.readString(file);
            assertThat(keys).matches("\\[default]\naws_access_key_id = \\w{20}\naws_secret_access_key = \\w{40}\n");
            assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
        try (Node node = Fixtures.startNode(store)) {
            assertThat(node.credentialsFile().orElseThrow()).hasContent(keys);
        }
    }

    @Test
    void writesNoKeysThatItWasGiven() throws IOException {
        try (Node node = Node.builder(store)
                .listen(Fixtures.ANY_PORT)
                .adminListen(Fixtures.ANY_PORT)
                .credentials("user", "secret")
                .start()) {
            assertThat(node.credentialsFile()).isEmpty();
            assertThat(store.resolve("credentials")).doesNotExist();
        }
    }

    @Test
    void refusesADamagedKeyFileAndLeavesIt() throws IOException {
        Fixtures.startNode(store).close();
        Files.writeString(store.resolve("credentials"), "aws_access_key_id = only\n");

        assertThatThrownBy(() -> Fixtures.startNode(store))
                .hasMessageContaining("delete it to have new keys generated");
        assertThat(store.resolve("credentials")).hasContent("aws_access_key_id = only\n");
    }

    @Test
    void keepsItsTokenPrivateAndOnlyWhileItRuns() throws IOException {
        Path file = store.resolve(AdminAccess.FILE);
        try (Node node = Fixtures.startNode(store)) {
            assertThat(AdminAccess.readFrom(DataFolders.of(store)).getFirst().url())
                    .isEqualTo(node.adminUrl());
            assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
        assertThat(file).doesNotExist();
    }

    @Test
    void aSecondNodeOnTheStoreLeavesTheFirstAlone() throws IOException {
        try (Node first = Fixtures.startNode(store)) {
            assertThatThrownBy(() -> Fixtures.startNode(store)).isInstanceOf(StoreLockedException.class);
            assertThat(AdminAccess.readFrom(DataFolders.of(store)).getFirst().url())
                    .isEqualTo(first.adminUrl());
        }
    }

    @Test
    void aPortInUseIsNamedAndTheStoreIsLetGo() throws IOException {
        try (ServerSocket other = new ServerSocket(0, 1, Fixtures.ANY_PORT.getAddress())) {
            InetSocketAddress taken = (InetSocketAddress) other.getLocalSocketAddress();
            assertThatThrownBy(Node.builder(store).listen(taken).adminListen(Fixtures.ANY_PORT)::start)
                    .isInstanceOf(BindException.class)
                    .hasMessageContainingAll("127.0.0.1:" + taken.getPort(), "in use", "--listen")
                    .message()
                    .containsOnlyOnce("cannot listen");
            assertThatThrownBy(Node.builder(store).listen(Fixtures.ANY_PORT).adminListen(taken)::start)
                    .isInstanceOf(BindException.class)
                    .hasMessageContainingAll("127.0.0.1:" + taken.getPort(), "in use", "--admin-listen");
        }
        Fixtures.startNode(store).close();
    }

    @Test
    void healthAndMetricsShowALostFolder() throws IOException {
        List<Path> folders = List.of(store.resolve("a"), store.resolve("b"), store.resolve("c"));
        try (Node node = Node.builder(folders)
                        .erasure(2, 1)
                        .listen(Fixtures.ANY_PORT)
                        .adminListen(Fixtures.ANY_PORT)
                        .start();
                Storage remote = RemoteStorage.connect(new DataFolders(folders)).orElseThrow()) {
            assertThat(page(node, "/health")).contains("\"status\":\"ok\"");
            assertThat(page(node, "/metrics"))
                    .contains("onefold_protection_repairs_owed 0.0", "onefold_last_collection_timestamp_seconds 0.0");

            remote.collect(true);
            Files.move(folders.getFirst(), store.resolve("unmounted"));

            assertThat(page(node, "/health"))
                    .contains("\"status\":\"degraded\"", "\"lostFolders\":1", "\"lastCollection\":\"2");
            assertThat(page(node, "/metrics"))
                    .contains(
                            "onefold_protection_lost_folders 1.0",
                            "onefold_protection_repairs_owed 1.0",
                            "onefold_last_scrub_timestamp_seconds 0.0")
                    .doesNotContain("onefold_last_collection_timestamp_seconds 0.0");
        }
    }

    private static String page(Node node, String path) throws IOException {
        try (InputStream body = node.adminUrl().resolve(path).toURL().openStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }
}
