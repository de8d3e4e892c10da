package io.onefold.server.internal.admin;

import io.onefold.server.Fixtures;
import io.onefold.server.Node;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One node for all of a class's tests, which keep to buckets and users of their own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class NodeTestBase {
    static final String KEYS = "{\"accessKey\": \"first\", \"secretKey\": \"the first secret\"}";

    Path store;
    Node node;
    AdminPort admin;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        store = folder;
        node = Node.builder(store)
                .listen(Fixtures.ANY_PORT)
                .adminListen(Fixtures.ANY_PORT)
                .domain("storage.example")
                .credentials("first", "the first secret")
                .start();
        admin = AdminPort.withToken(node, store);
    }

    @AfterAll
    void stop() throws IOException {
        node.close();
    }
}
