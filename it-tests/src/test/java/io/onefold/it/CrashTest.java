package io.onefold.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.exception.SdkClientException;

/** Run it longer, or with other requests, by {@code -Donefold.rounds=N} and {@code -Donefold.seed=N}. */
class CrashTest {
    private static final long SEED = Long.getLong("onefold.seed", 1);
    private static final int ROUNDS = Integer.getInteger("onefold.rounds", 5);
    private static final int WRITERS = 8;
    private static final int USES_OF_A_SHARED_BODY = 4;

    private final SplittableRandom random = new SplittableRandom(SEED);
    private final AtomicInteger sharedBodiesTaken = new AtomicInteger();
    private final List<Writer> writers = IntStream.range(0, WRITERS)
            .mapToObj(number -> new Writer("writer" + number + "/", random.split(), this::nextSharedBody))
            .toList();

    @Test
    void killUnderLoadLosesNothingAcknowledged(@TempDir Path folder) throws Exception {
        var site = new Site(folder);
        for (int round = 0; round <= ROUNDS; round++) {
            try (ServerProcess server = site.serve()) {
                try {
                    if (round == 0) {
                        server.s3().createBucket(r -> r.bucket(Writer.BUCKET));
                    }
                    writers.forEach(writer -> writer.verify(server.s3()));
                    if (round < ROUNDS) {
                        writeAndKill(server, random.nextInt(40, 300));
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

    /** The writer that gets the last acknowledgement kills at once, while the others are in mid-request. */
    private void writeAndKill(ServerProcess server, int changes) {
        var changesLeft = new AtomicInteger(changes);
        var killed = new AtomicBoolean();
        List<CompletableFuture<Void>> running = new ArrayList<>();
        try (ExecutorService threads = Executors.newFixedThreadPool(WRITERS)) {
            for (Writer writer : writers) {
                running.add(CompletableFuture.runAsync(
                        () -> writeUntilKilled(writer, server, changesLeft, killed), threads));
            }
        }
        running.forEach(CompletableFuture::join);
        assertThat(killed).isTrue();
    }

    private static void writeUntilKilled(
            Writer writer, ServerProcess server, AtomicInteger changesLeft, AtomicBoolean killed) {
        try {
            while (!killed.get()) {
                writer.changeOneKey(server.s3());
                if (changesLeft.decrementAndGet() == 0) {
                    killed.set(true);
                    server.kill();
                }
            }
        } catch (SdkClientException connectionLost) {
            if (!killed.get()) {
                throw connectionLost;
            }
        }
    }

    private Body nextSharedBody() {
        var shared = new SplittableRandom(SEED << 32 | sharedBodiesTaken.getAndIncrement() / USES_OF_A_SHARED_BODY);
        return new Body(Body.Kind.INCOMPRESSIBLE, shared.nextLong(), shared.nextInt(2 << 20));
    }
}
