package io.onefold.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.exception.SdkClientException;

/** Kills a server that is writing and collecting. Run it longer, or with other requests, by {@code -Donefold.rounds=N} and {@code -Donefold.seed=N}. */
@Tag("kills")
class CrashTest {
    private static final long SEED = Long.getLong("onefold.seed", 1);
    private static final int ROUNDS = Integer.getInteger("onefold.rounds", 4);
    private static final int WRITERS = 8;
    private static final int MAX_IDLE_COLLECTIONS = 1000;
    private static final int USES_OF_A_SHARED_BODY = 4;

    private final SplittableRandom random = new SplittableRandom(SEED);
    private final AtomicInteger sharedBodiesTaken = new AtomicInteger();
    private final AtomicLong collectedBlocks = new AtomicLong();
    private final List<Writer> writers = IntStream.range(0, WRITERS)
            .mapToObj(number -> new Writer("writer" + number + "/", random.split(), this::nextSharedBody))
            .toList();

    @ParameterizedTest(name = "coded: {0}")
    @ValueSource(booleans = {false, true})
    void killUnderLoadLosesNothingAcknowledged(boolean coded, @TempDir Path folder) throws Exception {
        var site = coded ? Site.coded(folder) : new Site(folder);
        for (int round = 0; round <= ROUNDS; round++) {
            try (ServerProcess server = site.serve();
                    Admin admin = new Admin(site.firstFolder())) {
                try {
                    if (round == 0) {
                        server.s3().createBucket(r -> r.bucket(Writer.BUCKET));
                    }
                    writers.forEach(writer -> writer.verify(server.s3()));
                    JsonNode check = admin.post("/v1/verify");
                    assertThat(check.get("whole").asBoolean()).as("%s", check).isTrue();
                    if (round < ROUNDS) {
                        writeAndKill(server, admin, random.nextInt(40, 200));
                    }
                } catch (RuntimeException | AssertionError failure) {
                    String where = "seed %d, round %d, the server's log: %s".formatted(SEED, round, server.log());
                    throw new AssertionError(where, failure);
                }
            }
            if (round % 4 == 3) {
                site.deleteIndex();
            }
        }
    }

    /**
     * The writer that gets the last acknowledgement kills at once, while the others are in mid-request and one collection
     * follows another. The count starts once a collection has removed something.
     */
    private void writeAndKill(ServerProcess server, Admin admin, int changes) {
        collectedBlocks.set(0);
        var changesLeft = new AtomicInteger(changes);
        var killed = new AtomicBoolean();
        List<CompletableFuture<Void>> running = new ArrayList<>();
        try (ExecutorService threads = Executors.newFixedThreadPool(WRITERS + 1)) {
            running.add(CompletableFuture.runAsync(() -> collectUntilKilled(admin, killed), threads));
            for (Writer writer : writers) {
                running.add(CompletableFuture.runAsync(
                        () -> writeUntilKilled(writer, server, changesLeft, killed), threads));
            }
        }
        running.forEach(CompletableFuture::join);
        assertThat(server.isAlive()).isFalse();
    }

    private void collectUntilKilled(Admin admin, AtomicBoolean killed) {
        try {
            for (int tries = 0; !killed.get(); tries++) {
                assertThat(collectedBlocks.get() > 0 || tries < MAX_IDLE_COLLECTIONS)
                        .as("collections remove something")
                        .isTrue();
                collectedBlocks.addAndGet(
                        admin.post("/v1/gc").get("removedBlocks").asLong());
            }
        } catch (IOException | InterruptedException connectionLost) {
            if (!killed.get()) {
                throw new AssertionError(connectionLost);
            }
        } finally {
            killed.set(true);
        }
    }

    private void writeUntilKilled(
            Writer writer, ServerProcess server, AtomicInteger changesLeft, AtomicBoolean killed) {
        try {
            while (!killed.get()) {
                writer.changeOneKey(server.s3());
                if (collectedBlocks.get() > 0 && changesLeft.decrementAndGet() == 0) {
                    killed.set(true);
                    server.kill();
                }
            }
        } catch (SdkClientException connectionLost) {
            if (!killed.get()) {
                throw connectionLost;
            }
        } finally {
            killed.set(true);
        }
    }

    private Body nextSharedBody() {
        var shared = new SplittableRandom(SEED << 32 | sharedBodiesTaken.getAndIncrement() / USES_OF_A_SHARED_BODY);
        return new Body(Body.Kind.INCOMPRESSIBLE, shared.nextLong(), shared.nextInt(2 << 20));
    }
}
