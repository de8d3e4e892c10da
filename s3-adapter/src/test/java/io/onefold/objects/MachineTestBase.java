package io.onefold.objects;

import static io.onefold.objects.Fixtures.body;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.CollectionReport;
import io.onefold.core.Onefold;
import io.onefold.core.sim.Machine;
import io.onefold.objects.internal.TableObjectStore;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.TableSettings;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a bucket on a disk in memory. The tree is deep and none of it is cached, so what is lost is missed. */
abstract class MachineTestBase {
    static final String BUCKET = "bucket";
    static final WriteOptions PLAIN = WriteOptions.defaults();

    final Machine machine = new Machine(1);
    long logBytes = 1 << 20;
    SpyStore spy;
    ObjectStore objects;

    @BeforeEach
    void start() throws IOException {
        open();
        objects.createBucket(BUCKET);
    }

    @AfterEach
    void close() throws IOException {
        objects.close();
        spy.close();
        assertThat(spy.openSessions).as("open sessions").hasValue(0);
    }

    void open() throws IOException {
        spy = new SpyStore(machine.open());
        objects = objectsIn(spy.store());
    }

    ObjectStore objectsIn(Onefold store) throws IOException {
        return new TableObjectStore(
                Table.open(store, new TableSettings(4, logBytes, 0, 2, Duration.ofDays(1))), InstantSource.system());
    }

    /** Collects without waiting for any session. */
    CollectionReport collect() throws IOException {
        return spy.store().maintenance().collect(Duration.ZERO);
    }

    CollectionReport mergeAndCollect() throws IOException {
        objects.merge();
        return collect();
    }

    void put(String key, byte[] bytes) throws IOException {
        objects.put(BUCKET, key, body(bytes));
    }

    byte[] read(String key) throws IOException {
        return Fixtures.read(objects, BUCKET, key);
    }

    /** Starts an upload of these parts, and returns its id. */
    String upload(String bucket, String key, byte[]... parts) throws IOException {
        String id = objects.createUpload(bucket, key, PLAIN).uploadId();
        for (int i = 0; i < parts.length; i++) {
            objects.putPart(bucket, key, id, i + 1, body(parts[i]), PLAIN);
        }
        return id;
    }

    static List<CompletedPart> listOf(byte[]... parts) {
        List<CompletedPart> list = new ArrayList<>();
        for (byte[] part : parts) {
            list.add(CompletedPart.of(list.size() + 1, Fixtures.etag(part)));
        }
        return list;
    }

    List<Damage> verify() throws IOException {
        List<Damage> found = new ArrayList<>();
        objects.verify("", "", found::add);
        return found;
    }

    void assertSound() throws IOException {
        assertThat(spy.store().maintenance().verify().problems()).isEmpty();
        assertThat(verify()).isEmpty();
    }
}
