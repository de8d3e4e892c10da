package io.onefold.it;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A folder in which Onefold's commands run, with the options that name their store. */
record Site(Path folder, List<String> storeOptions) {
    static final String ACCESS_KEY = "integration";
    static final String SECRET_KEY = "integration-secret";

    private static final String LAUNCHER =
            Path.of("../bin/onefold").toAbsolutePath().toString();

    /** With the store that the commands use by default. */
    Site(Path folder) {
        this(folder, List.of());
    }

    /** With a store in the folders a, b and c, of which any one may be lost. */
    static Site coded(Path folder) {
        return new Site(folder, List.of("--erasure=2+1", "--data=a", "--data=b", "--data=c"));
    }

    Path store() {
        return folder.resolve("onefold-data");
    }

    ProcessBuilder command(String... arguments) {
        ProcessBuilder command = new ProcessBuilder(LAUNCHER).directory(folder.toFile());
        command.command().addAll(List.of(arguments));
        command.command().addAll(storeOptions);
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        command.environment().put("JAVA_OPTS", "-Xmx256m -XX:+ExitOnOutOfMemoryError");
        command.environment().put("ONEFOLD_ACCESS_KEY", ACCESS_KEY);
        command.environment().put("ONEFOLD_SECRET_KEY", SECRET_KEY);
        return command;
    }

    ProcessBuilder serveCommand() {
        return command("serve", "--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0");
    }

    Jdk.Outcome run(String... arguments) throws IOException, InterruptedException {
        return Jdk.run(command(arguments));
    }

    ServerProcess serve() throws IOException, InterruptedException {
        return ServerProcess.start(serveCommand());
    }

    /** The first folder that the options name. */
    Path firstFolder() {
        return storeOptions.isEmpty() ? store() : folder.resolve("a");
    }

    void deleteIndex() throws IOException {
        delete(firstFolder().resolve("index"));
    }

    static void delete(Path tree) throws IOException {
        try (Stream<Path> files = Files.walk(tree)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
