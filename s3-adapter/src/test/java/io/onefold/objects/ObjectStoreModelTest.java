package io.onefold.objects;

import static io.onefold.objects.Fixtures.body;
import static io.onefold.objects.Fixtures.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Onefold;
import io.onefold.objects.internal.TableObjectStore;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.TableSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ObjectStoreModelTest {
    private static final String BUCKET = "bucket";
    private static final WriteOptions PLAIN = WriteOptions.defaults();
    private static final TableSettings TINY = new TableSettings(4, 8000, 8000, 2, Duration.ofDays(1));
    /** A folder can be copied only while nothing writes to it, so this log is never merged in the background. */
    private static final TableSettings QUIET = new TableSettings(4, 1 << 30, 8000, 2, Duration.ofDays(1));

    private record Upload(String id, List<CompletedPart> parts, int seed) {}

    /** Each object's bytes come from its seed. */
    private final TreeMap<String, Integer> model = new TreeMap<>();

    private final TreeMap<String, Upload> uploads = new TreeMap<>();

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3})
    void agreesWithAModelAfterReopeningCrashingAndLosingTheIndex(int seed, @TempDir Path temporary) throws IOException {
        Random random = new Random(seed);
        Path directory = temporary.resolve("first");
        for (int round = 0; round < 6; round++) {
            boolean crash = round % 2 == 1;
            Path next = crash ? temporary.resolve("crash" + round) : directory;
            try (Onefold store = Onefold.builder(directory).open();
                    ObjectStore objects =
                            new TableObjectStore(Table.open(store, crash ? QUIET : TINY), InstantSource.system())) {
                if (round == 0) {
                    objects.createBucket(BUCKET);
                }
                check(objects);
                for (int step = 0; step < (crash ? 25 : 100); step++) {
                    change(random, objects);
                }
                check(objects);
                if (crash) {
                    copy(directory, next, round != 3);
                }
            }
            if (round == 2) {
                next = temporary.resolve("no-index");
                copy(directory, next, false);
            }
            directory = next;
        }
        try (Onefold store = Onefold.builder(directory).open();
                ObjectStore objects = ObjectStore.open(store)) {
            check(objects);
        }
    }

    private void change(Random random, ObjectStore objects) throws IOException {
        String key = "key" + random.nextInt(60);
        String other = "key" + random.nextInt(60);
        int seed = random.nextInt();
        switch (random.nextInt(10)) {
            case 0 -> assertThat(objects.delete(BUCKET, key)).isEqualTo(model.remove(key) != null);
            case 1 -> {
                long present = Stream.of(key, other)
                        .filter(name -> model.remove(name) != null)
                        .count();
                assertThat(objects.deleteAll(BUCKET, List.of(key, other, key))).isEqualTo(present);
            }
            case 2 -> {
                if (model.containsKey(other)) {
                    try (OpenObject source = objects.get(BUCKET, other)) {
                        objects.copy(source, BUCKET, key, PLAIN);
                    }
                    model.put(key, model.get(other));
                }
            }
            case 3, 4 -> stepUpload(objects, "key" + random.nextInt(6), seed);
            default -> {
                objects.put(BUCKET, key, body(bytes(seed)));
                model.put(key, seed);
            }
        }
    }

    private void stepUpload(ObjectStore objects, String key, int seed) throws IOException {
        Upload upload = uploads.remove(key);
        if (upload == null) {
            String id = objects.createUpload(BUCKET, key, PLAIN).uploadId();
            objects.putPart(BUCKET, key, id, 1, body("left out"), PLAIN);
            PartInfo part = objects.putPart(BUCKET, key, id, 2, body(bytes(seed)), PLAIN);
            uploads.put(key, new Upload(id, List.of(CompletedPart.of(part)), seed));
        } else if (seed % 3 == 0) {
            objects.abortUpload(BUCKET, key, upload.id);
        } else {
            objects.completeUpload(BUCKET, key, upload.id, upload.parts, PLAIN);
            model.put(key, upload.seed);
        }
    }

    private void check(ObjectStore objects) throws IOException {
        long sizeBytes = 0;
        for (Map.Entry<String, Integer> object : model.entrySet()) {
            byte[] expected = bytes(object.getValue());
            assertThat(Fixtures.read(objects, BUCKET, object.getKey()))
                    .as(object.getKey())
                    .isEqualTo(expected);
            sizeBytes += expected.length;
        }
        assertThat(objects.list(BUCKET, ListQuery.all()).entries())
                .map(ObjectInfo::key)
                .containsExactlyElementsOf(model.keySet());
        assertThat(objects.headBucket(BUCKET).objectCount()).isEqualTo(model.size());
        assertThat(objects.headBucket(BUCKET).sizeBytes()).isEqualTo(sizeBytes);
        assertThat(objects.listUploads(BUCKET, ListQuery.all(), "").entries())
                .map(UploadInfo::uploadId)
                .isEqualTo(uploads.values().stream().map(Upload::id).toList());
        for (Map.Entry<String, Upload> upload : uploads.entrySet()) {
            assertThat(objects.listParts(BUCKET, upload.getKey(), upload.getValue().id, 0, 10)
                            .entries())
                    .hasSize(2);
        }
    }

    private static byte[] bytes(int seed) {
        Random random = new Random(seed);
        return randomBytes(seed, random.nextInt(1 << random.nextInt(19)));
    }

    private static void copy(Path from, Path to, boolean withIndex) throws IOException {
        assertThat(from.resolve("index")).isDirectory();
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path path : paths.toList()) {
                if (withIndex || !path.startsWith(from.resolve("index"))) {
                    Files.copy(path, to.resolve(from.relativize(path)));
                }
            }
        }
    }
}
