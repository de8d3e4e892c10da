package io.onefold.server.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.objects.ObjectStore;
import io.onefold.server.Fixtures;
import io.onefold.server.Node;
import io.onefold.server.internal.admin.RemoteStorage;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.storage.EmbeddedStorage;
import io.onefold.server.internal.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a class of tests twice: with the command holding the store, and through a server that holds it. */
@ParameterizedClass
@EnumSource(Fixtures.Holder.class)
abstract class CommandTestBase {
    @Parameter
    Fixtures.Holder holder;

    @TempDir
    Path temp;

    final Run.Shell shell = new Run.Shell();
    Path store;
    private Node node;

    @BeforeEach
    void start() throws IOException {
        store = temp.resolve("home/store");
        node = holder == Fixtures.Holder.SERVER ? Fixtures.startNode(store) : null;
    }

    @AfterEach
    void stop() throws IOException {
        if (node != null) {
            node.close();
        }
    }

    Run onefold(Object... args) {
        return shell.run(
                Stream.concat(Stream.of(args), Stream.of("--data", store)).toArray());
    }

    Path write(String name, String content) throws IOException {
        Path file = temp.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, content);
    }

    /** Stores objects in "bucket" as any S3 client could, each with its key as its content. */
    void plant(String... keys) throws IOException {
        try (Storage storage = open()) {
            for (String key : keys) {
                storage.put("bucket", key, new ByteArrayInputStream(key.getBytes(UTF_8)), Map.of());
            }
        }
    }

    void plantWithMode(String key, String content, String mode) throws IOException {
        try (Storage storage = open()) {
            storage.put("bucket", key, new ByteArrayInputStream(content.getBytes(UTF_8)), Map.of("mode", mode));
        }
    }

    interface Work<T> {
        T with(ObjectStore objects) throws IOException;
    }

    /** Does through the Java API what no command does. */
    <T> T inJava(Work<T> work) throws IOException {
        if (node != null) {
            return work.with(node.objects());
        }
        try (EmbeddedStorage storage = Fixtures.openStorage(store)) {
            return work.with(storage.objectStore());
        }
    }

    private Storage open() throws IOException {
        Storage storage = node == null
                ? Fixtures.openStorage(store)
                : RemoteStorage.connect(DataFolders.of(store)).orElseThrow();
        storage.ensureBucket("bucket");
        return storage;
    }

    List<String> keys() throws IOException {
        return onefold("ls", "bucket", "--json").succeeds().json().findValuesAsText("key");
    }
}
