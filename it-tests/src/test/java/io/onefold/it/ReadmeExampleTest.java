package io.onefold.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadmeExampleTest {
    /** A class from core and from each jar that it requires. Micrometer is optional, so it is left out. */
    private static final List<String> CORE_AND_ITS_DEPENDENCIES = List.of(
            "io.onefold.core.Onefold",
            "org.rocksdb.RocksDB",
            "com.github.luben.zstd.Zstd",
            "com.github.benmanes.caffeine.cache.Caffeine",
            "org.slf4j.Logger",
            "org.jspecify.annotations.Nullable");

    @ParameterizedTest(name = "with the vector module: {0}")
    @ValueSource(booleans = {true, false})
    void storesAndRestoresAFile(boolean vectorModule, @TempDir Path folder) throws Exception {
        Matcher example = Pattern.compile("(?s)```java\n(.*?)```").matcher(Files.readString(Path.of("../README.md")));
        assertThat(example.find()).as("the README has a Java example").isTrue();
        String classPath = classPath(folder);
        Jdk.compile(folder, classPath, Files.writeString(folder.resolve("Example.java"), example.group(1)));
        byte[] original = new Body(Body.Kind.COMPRESSIBLE, 1, 5_000_000).bytes();
        Files.write(folder.resolve("original"), original);

        List<String> options = vectorModule ? List.of("--add-modules=jdk.incubator.vector") : List.of();
        Jdk.run(Jdk.java(folder, options, "-cp", classPath, "Example", "original", "restored"))
                .output();

        assertThat(folder.resolve("restored")).hasBinaryContent(original);
        assertThat(folder.resolve("backups")).isNotEmptyDirectory();
    }

    private static String classPath(Path classes) throws Exception {
        List<String> entries = new ArrayList<>(List.of(classes.toString()));
        for (String name : CORE_AND_ITS_DEPENDENCIES) {
            Class<?> type = Class.forName(name, false, ReadmeExampleTest.class.getClassLoader());
            entries.add(Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString());
        }
        return String.join(File.pathSeparator, entries);
    }
}
