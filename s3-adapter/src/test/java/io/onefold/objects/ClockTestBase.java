package io.onefold.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.Onefold;
import io.onefold.objects.internal.TableObjectStore;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.TableSettings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an object store with a versioned bucket, small nodes and a clock that the test moves. */
abstract class ClockTestBase {
    static final String BUCKET = "bucket";
    static final WriteOptions PLAIN = WriteOptions.defaults();
    static final BucketSettings VERSIONED = BucketSettings.defaults().withVersioning(Versioning.ENABLED);

    @TempDir
    Path directory;

    volatile Instant now = Instant.parse("2030-01-01T12:00:00Z");
    volatile Runnable beforeClockRead = () -> {};
    Onefold store;
    ObjectStore objects;

    @BeforeEach
    void open() throws IOException {
        store = Onefold.builder(directory).open();
        objects = openObjects();
        objects.createBucket(BUCKET, Users.FIRST, VERSIONED);
    }

    @AfterEach
    void close() throws IOException {
        objects.close();
        store.close();
    }

    void collectAndReopen() throws IOException {
        objects.merge();
        store.maintenance().collect();
        objects.close();
        objects = openObjects();
    }

    void passDays(int days) {
        now = now.plus(Duration.ofDays(days));
    }

    ObjectInfo put(String key, String text) throws IOException {
        return objects.put(BUCKET, key, Fixtures.body(text));
    }

    ObjectInfo put(String key, ObjectSettings settings) throws IOException {
        return objects.put(BUCKET, key, Fixtures.body(key), PLAIN.withSettings(settings));
    }

    String read(String key, String versionId) throws IOException {
        try (OpenObject object = objects.get(BUCKET, key, versionId);
                InputStream in = object.read()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    /** Each version as its key and its text, or "-" for a marker. */
    List<String> versions() throws IOException {
        List<String> all = new ArrayList<>();
        for (Version version : objects.listVersions(BUCKET, ListQuery.all(), "").entries()) {
            ObjectInfo info = version.info();
            all.add(info.key() + "=" + (info.isDeleteMarker() ? "-" : read(info.key(), info.versionId())));
        }
        return all;
    }

    ObjectStore openObjects(TableSettings settings, InstantSource clock) throws IOException {
        return new TableObjectStore(Table.open(store, settings), clock);
    }

    private ObjectStore openObjects() throws IOException {
        return openObjects(new TableSettings(8, 64 << 10, 1 << 20, 2, Duration.ofMinutes(5)), () -> {
            beforeClockRead.run();
            return now;
        });
    }
}
