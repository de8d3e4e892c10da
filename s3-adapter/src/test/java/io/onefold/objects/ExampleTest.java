package io.onefold.objects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Onefold;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExampleTest {
    @Test
    void theExampleRuns(@TempDir Path temporary) throws IOException {
        Path directory = temporary.resolve("store");
        Path dump = Files.writeString(temporary.resolve("dump"), "rows", UTF_8);
        Path restored = temporary.resolve("restored");
        List<ObjectInfo> dumps;

        try (Onefold store = Onefold.builder(directory).open();
                ObjectStore objects = ObjectStore.open(store)) {
            objects.createBucket("backups");
            try (InputStream in = Files.newInputStream(dump)) {
                objects.put("backups", "db/monday.sql", in);
            }
            dumps = objects.list("backups", ListQuery.all().withPrefix("db/")).entries();
            try (OpenObject object = objects.get("backups", "db/monday.sql");
                    InputStream in = object.read()) {
                Files.copy(in, restored);
            }
        }

        assertThat(dumps).map(ObjectInfo::key).containsExactly("db/monday.sql");
        assertThat(restored).hasContent("rows");
    }

    @Test
    void theManualHasThatExample() throws IOException {
        String manual = Files.readString(Path.of("../docs/objects.md"), UTF_8);
        int start = manual.indexOf("```java\n") + "```java\n".length();
        assertThat(Files.readString(Path.of("src/test/java/io/onefold/objects/ExampleTest.java"), UTF_8))
                .contains(manual.substring(start, manual.indexOf("```", start)).indent(8));
    }
}
