package io.onefold.benchmarks;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A folder under the module's {@code target}, since the system's temporary one may be in memory, where syncs are free. */
public record Scratch(Path path) implements Closeable {
    public static Scratch create() throws IOException {
        return new Scratch(Files.createTempDirectory(Files.createDirectories(Path.of("target")), "scratch"));
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(path)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
