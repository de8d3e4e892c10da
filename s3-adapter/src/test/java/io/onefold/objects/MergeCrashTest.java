package io.onefold.objects;

import static io.onefold.objects.Fixtures.etag;
import static io.onefold.objects.Fixtures.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Onefold;
import io.onefold.core.sim.Machine;
import io.onefold.core.sim.Step;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Crashes and failures at each write and sync of a merge, and of the collection that frees what it replaced. */
class MergeCrashTest extends MachineTestBase {
    private record Crash(String step, Machine image) {}

    private final Map<String, String> model = new TreeMap<>();

    /** The larger merge is too much for the open segment, and writes a pack of its own. */
    @ParameterizedTest
    @CsvSource({"30, false", "200, true"})
    void aCrashLosesNoKeyAndRevivesNone(int changes, boolean writesPack) throws IOException {
        close();
        logBytes = 64 << 20;
        open();
        Random random = new Random(changes);
        change(random, 30);
        objects.merge();
        change(random, changes);
        List<Crash> crashes = new ArrayList<>();
        machine.beforeEachChange(step -> {
            synchronized (machine) {
                crashes.add(new Crash("power cut at " + step, machine.afterPowerCut(random)));
                crashes.add(new Crash("kill at " + step, machine.afterKill(random)));
            }
        });
        objects.merge();
        assertThat(crashes.stream().anyMatch(crash -> crash.step().contains("packs")))
                .isEqualTo(writesPack);
        collect();
        machine.beforeEachChange(Step.Hook.NONE);

        assertThat(crashes).hasSizeGreaterThan(10);
        for (Crash crash : crashes) {
            assertRecovers(crash);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aMergeThatFailsLeavesAStateThatCollectionKeeps(int failuresInARow) throws IOException {
        Random random = new Random(failuresInARow);
        int step = 0;
        for (AtomicInteger left = new AtomicInteger(-1); left.get() < 0; step++) {
            change(random, 10);
            left.set(step);
            machine.beforeEachChange(change -> {
                int before = left.getAndDecrement();
                if (before <= 0 && before > -failuresInARow) {
                    throw new IOException("failed on purpose: " + change);
                }
            });
            try {
                objects.merge();
            } catch (IOException e) {
                assertThat(e).hasStackTraceContaining("failed on purpose");
            }
            machine.beforeEachChange(Step.Hook.NONE);
            collect();
            assertThat(contents(objects)).isEqualTo(model);
            assertRecovers(new Crash("after a failure at step " + step, machine.afterPowerCut(random)));
        }
        assertThat(step).isGreaterThan(2);
    }

    private void change(Random random, int count) throws IOException {
        ObjectMetadata heavy = ObjectMetadata.none().withHeader(ContentHeader.CONTENT_TYPE, "y".repeat(8000));
        for (int i = 0; i < count; i++) {
            String key = "key" + random.nextInt(count * 2);
            if (random.nextInt(4) == 0) {
                objects.delete(BUCKET, key);
                model.remove(key);
            } else {
                byte[] data = randomBytes(random.nextLong(), i < 30 ? 600 : 20);
                objects.put(BUCKET, key, Fixtures.body(data), PLAIN.withMetadata(heavy));
                model.put(key, etag(data));
            }
        }
        objects.abortUpload(BUCKET, "aborted", upload(BUCKET, "aborted", randomBytes(count, 600)));
    }

    private void assertRecovers(Crash crash) throws IOException {
        try (Onefold store = crash.image().open();
                ObjectStore recovered = objectsIn(store)) {
            recovered.merge();
            store.maintenance().collect(Duration.ZERO);
            assertThat(contents(recovered)).as(crash.step()).isEqualTo(model);
            List<Damage> found = new ArrayList<>();
            assertThat(recovered.verify("", "", found::add)).as(crash.step()).isEqualTo(model.size());
            assertThat(found).as(crash.step()).isEmpty();
        }
    }

    private static Map<String, String> contents(ObjectStore store) throws IOException {
        Map<String, String> etags = new TreeMap<>();
        store.list(BUCKET, ListQuery.all()).entries().forEach(object -> etags.put(object.key(), object.etag()));
        return etags;
    }
}
