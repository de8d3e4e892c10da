package io.onefold.server.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.server.Fixtures;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobBoardTest {
    @TempDir
    Path store;

    @Test
    void aJobShowsWhileItRunsAndItsFailureAfterwards() throws Exception {
        try (EmbeddedStorage storage = Fixtures.openStorage(store)) {
            storage.ensureBucket("bucket");
            storage.put("bucket", "key", new ByteArrayInputStream(Fixtures.randomBytes(1, 2 << 20)), Map.of());
            JobBoard jobs = storage.caretaker().jobs();
            storage.collect(false);
            Thread scrub = Thread.ofPlatform()
                    .start(new FutureTask<>(() -> storage.caretaker().scrub(1e-9)));
            Fixtures.await(() -> scrub.getState() == Thread.State.TIMED_WAITING);

            assertThat(jobs.state(JobKind.SCRUB).started()).isNotNull();
            assertThat(jobs.state(JobKind.COLLECTION).started()).isNull();
            assertThat(jobs.state(JobKind.COLLECTION).last().result()).isEqualTo("ok");
            storage.caretaker().stop();
            scrub.join();

            JobBoard.State ended = jobs.state(JobKind.SCRUB);
            assertThat(ended.progress()).isNull();
            assertThat(ended.failures()).isEqualTo(1);
            assertThat(ended.last().summary()).contains("shutting down");
        }
    }
}
