package io.onefold.objects;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an object store with one bucket, and checks that no session leaks. */
abstract class StoreTestBase {
    static final String BUCKET = "bucket";
    static final WriteOptions PLAIN = WriteOptions.defaults();

    @TempDir
    Path directory;

    SpyStore spy;
    ObjectStore objects;

    @BeforeEach
    void open() throws IOException {
        spy = new SpyStore(directory.resolve("store"));
        objects = openObjects();
        objects.createBucket(BUCKET);
    }

    @AfterEach
    void close() throws IOException {
        objects.close();
        spy.close();
        assertThat(spy.openSessions).as("open sessions").hasValue(0);
    }

    ObjectStore openObjects() throws IOException {
        return ObjectStore.open(spy.store());
    }

    void reopen() throws IOException {
        objects.close();
        objects = openObjects();
    }

    byte[] read(String key) throws IOException {
        return Fixtures.read(objects, BUCKET, key);
    }
}
