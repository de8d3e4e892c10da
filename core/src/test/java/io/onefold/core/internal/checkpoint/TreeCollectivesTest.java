package io.onefold.core.internal.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.checkpoint.Collectives;
import io.onefold.core.internal.format.ByteSink;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Two ranks, of which one freezes, fails or follows another process. */
class TreeCollectivesTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Collectives.Merge SUM = (lower, higher) -> new byte[] {(byte) (lower[0] + higher[0])};

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<TreeCollectives> ranks = new ArrayList<>();

    @AfterEach
    void stop() {
        ranks.forEach(TreeCollectives::close);
        threads.close();
    }

    private void start(Duration timeout, TreeCollectives.Post post) {
        ranks.clear();
        ranks.add(new TreeCollectives(0, 2, "a", timeout, post));
        ranks.add(new TreeCollectives(1, 2, "b", PATIENCE, post));
    }

    private CompletableFuture<byte[]> deliver(int rank, byte[] message) {
        try {
            return CompletableFuture.completedFuture(ranks.get(rank).answer(message));
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private byte[] sumOnRankOne(int each) throws IOException {
        Future<byte[]> other = threads.submit(() -> ranks.getFirst().allReduce(new byte[] {(byte) each}, SUM));
        byte[] sum = ranks.getLast().allReduce(new byte[] {(byte) each}, SUM);
        assertThat(other).succeedsWithin(PATIENCE);
        return sum;
    }

    @Test
    void aRankThatFreezesAfterGivingItsValueCostsOneTimeout() {
        CompletableFuture<Void> given = new CompletableFuture<>();
        start(
                Duration.ofMillis(200),
                (rank, message) -> rank == 0
                        ? deliver(rank, message).whenComplete((answer, failure) -> given.complete(null))
                        : new CompletableFuture<byte[]>().orTimeout(200, TimeUnit.MILLISECONDS));
        Future<byte[]> frozen = threads.submit(() -> ranks.getLast().allReduce(new byte[1], SUM));
        given.join();

        assertThatThrownBy(() -> ranks.getFirst().allReduce(new byte[1], SUM))
                .hasMessage("rank 1 stopped answering for 0.2 s");
        assertThat(frozen).isNotDone();
    }

    @Test
    void aValueFromTheJobBeforeIsNotTaken() throws IOException {
        List<byte[]> toRankOne = new CopyOnWriteArrayList<>();
        start(PATIENCE, (rank, message) -> {
            toRankOne.addAll(rank == 1 ? List.of(message) : List.of());
            return deliver(rank, message);
        });
        sumOnRankOne(1);
        sumOnRankOne(2);

        start(PATIENCE, this::deliver);
        assertThat(deliver(1, toRankOne.getLast())).isCompletedExceptionally();

        assertThat(sumOnRankOne(3)).containsExactly(6);
        assertThat(sumOnRankOne(4)).containsExactly(8);
    }

    @Test
    void aRankDoesNotCloseWhileAnotherThreadTellsOfItsAbort() {
        start(
                PATIENCE,
                (rank, message) -> CompletableFuture.supplyAsync(
                        () -> deliver(rank, message).join(),
                        CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS)));
        threads.execute(() -> ranks.getFirst().abort("stopped"));

        assertThatThrownBy(() -> ranks.getFirst().allReduce(new byte[1], SUM)).hasMessage("stopped");
        ranks.getFirst().close();

        assertThatThrownBy(ranks.getLast()::requireRunning).hasMessage("stopped");
    }

    @Test
    void aFailedExchangeWaitsForTheAnswersUnderWay() {
        start(PATIENCE, this::deliver);
        Team asking = new Team(ranks.getLast());
        Future<?> other = threads.submit(() -> {
            asking.exchange("", request -> request, List.of(() -> asking.access(0, new ByteSink())));
            return null;
        });
        AtomicBoolean answered = new AtomicBoolean();
        Collectives.Window slow = request -> {
            ranks.getLast().abort("stopped");
            answered.set(new CompletableFuture<Boolean>()
                    .completeOnTimeout(true, 200, TimeUnit.MILLISECONDS)
                    .join());
            return request;
        };

        assertThatThrownBy(() -> new Team(ranks.getFirst()).exchange("", slow, List.of()))
                .hasMessage("stopped");
        assertThat(answered).isTrue();
        assertThat(other).failsWithin(PATIENCE);
    }
}
