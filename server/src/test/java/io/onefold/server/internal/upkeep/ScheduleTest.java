package io.onefold.server.internal.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.DamageReport;
import io.onefold.server.Fixtures;
import io.onefold.server.Node;
import io.onefold.server.NodeBuilder;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.node.Logbook;
import io.onefold.server.internal.storage.EmbeddedStorage;
import io.onefold.server.internal.storage.StorageUnavailableException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScheduleTest {
    private static final Duration OFTEN = Duration.ofMillis(20);

    @TempDir
    Path temp;

    @Test
    void aNodeCollectsAndScrubsByItself() throws Exception {
        DataFolders folders = DataFolders.of(temp.resolve("a"), temp.resolve("b"));
        try (Node node = node(folders)
                .erasure(1, 1)
                .collectionInterval(OFTEN)
                .scrubInterval(OFTEN)
                .start()) {
            node.objects().createBucket("bucket");
            node.objects().put("bucket", "key", new ByteArrayInputStream(Fixtures.randomBytes(1, 2 << 20)));
            node.objects().put("bucket", "other", InputStream.nullInputStream());
        }
        Path pack = Fixtures.largestPack(temp.resolve("a"));
        byte[] sound = Files.readAllBytes(pack);
        Fixtures.flipMiddleByte(pack);

        try (Node node =
                node(folders).collectionInterval(OFTEN).scrubInterval(OFTEN).start()) {
            Fixtures.await(() -> Arrays.equals(Files.readAllBytes(pack), sound));
            node.objects().delete("bucket", "key");
            Fixtures.await(() -> Files.notExists(pack));
        }
    }

    @Test
    void theScheduleCountsFromTheFirstStartAndOffMeansNever() throws Exception {
        DataFolders folders = DataFolders.of(temp);
        node(folders).start().close();
        assertThat(new Logbook(folders).last(Logbook.Event.FIRST_SERVED)).isPresent();
        assertThat(new Logbook(folders).last(Logbook.Event.COLLECTED)).isEmpty();
        Files.writeString(
                temp.resolve("maintenance"), "first_served " + Instant.now().minus(Duration.ofDays(8)));

        try (Node node = node(folders).scrubInterval(Duration.ZERO).start()) {
            Fixtures.await(
                    () -> new Logbook(folders).last(Logbook.Event.COLLECTED).isPresent());
        }
        assertThat(new Logbook(folders).last(Logbook.Event.SCRUBBED)).isEmpty();
        try (Node node = node(folders).start()) {
            Fixtures.await(
                    () -> new Logbook(folders).last(Logbook.Event.SCRUBBED).isPresent());
        }
    }

    @Test
    void aChoreThatFailsIsTriedAgain() throws Exception {
        AtomicInteger tries = new AtomicInteger();
        try (Schedule schedule = new Schedule(() -> true)) {
            schedule.add(
                    new Chore() {
                        @Override
                        public String name() {
                            return "test";
                        }

                        @Override
                        public void run() throws IOException {
                            if (tries.incrementAndGet() == 1) {
                                throw new IOException("the disk hiccups");
                            }
                            throw new IllegalStateException("a fault");
                        }
                    },
                    OFTEN);
            Fixtures.await(() -> tries.get() > 2);
        }
    }

    @Test
    void stoppingEndsWorkThatWouldTakeForEver() throws Exception {
        try (EmbeddedStorage storage = Fixtures.openStorage(temp)) {
            storage.ensureBucket("bucket");
            storage.put("bucket", "key", new ByteArrayInputStream(Fixtures.randomBytes(1, 2 << 20)), Map.of());
            FutureTask<DamageReport> scrub =
                    new FutureTask<>(() -> storage.caretaker().scrub(1e-9));
            Thread thread = Thread.ofPlatform().start(scrub);
            Fixtures.await(() -> thread.getState() == Thread.State.TIMED_WAITING);

            storage.caretaker().stop();

            assertThatThrownBy(() -> scrub.get(1, TimeUnit.MINUTES))
                    .hasCauseInstanceOf(StorageUnavailableException.class);
            assertThatThrownBy(() -> storage.collect(false)).isInstanceOf(StorageUnavailableException.class);
            assertThat(storage.condition().lastScrub()).isNull();
        }
    }

    private static NodeBuilder node(DataFolders folders) {
        return Node.builder(folders.given()).listen(Fixtures.ANY_PORT).adminListen(Fixtures.ANY_PORT);
    }
}
