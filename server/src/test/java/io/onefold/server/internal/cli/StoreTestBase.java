package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.onefold.server.Fixtures;
import io.onefold.server.Node;
import io.onefold.server.NodeBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a class of tests with and without a server, on a store whose folders and settings each test chooses. */
@ParameterizedClass
@EnumSource(Fixtures.Holder.class)
abstract class StoreTestBase {
    static final byte[] FIRST = Fixtures.randomBytes(1, 3 << 20);
    static final byte[] SECOND = Fixtures.randomBytes(2, 2 << 20);

    @Parameter
    Fixtures.Holder holder;

    @TempDir
    Path temp;

    final Run.Shell shell = new Run.Shell();
    List<Path> folders;
    private Node node;

    void useFolders(String... names) {
        folders = Stream.of(names).map(temp::resolve).toList();
    }

    void hold() throws IOException {
        hold(builder -> builder);
    }

    /** Starts the server, in the runs that have one. */
    void hold(UnaryOperator<NodeBuilder> settings) throws IOException {
        if (holder == Fixtures.Holder.SERVER) {
            node = settings.apply(
                            Node.builder(folders).listen(Fixtures.ANY_PORT).adminListen(Fixtures.ANY_PORT))
                    .start();
        }
    }

    @AfterEach
    void release() throws IOException {
        if (node != null) {
            node.close();
        }
    }

    Run onefold(Object... args) {
        return shell.run(Stream.concat(Stream.of(args), folders.stream().map(folder -> "--data=" + folder))
                .toArray());
    }

    Run put(byte[] content, String location, Object... options) {
        shell.in = new ByteArrayInputStream(content);
        return onefold(Stream.concat(Stream.of("put", "-", location), Stream.of(options))
                .toArray());
    }

    Run assertHolds(String location, byte[] content, Object... options) {
        Path target = temp.resolve("restored");
        Run run = onefold(Stream.concat(Stream.of("get", location, target), Stream.of(options))
                        .toArray())
                .succeeds();
        assertThat(target).hasBinaryContent(content);
        return run;
    }

    JsonNode protection() throws IOException {
        return onefold("stats", "--json").succeeds().json().get("protection");
    }
}
