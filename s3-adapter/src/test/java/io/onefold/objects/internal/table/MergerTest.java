package io.onefold.objects.internal.table;

import static io.onefold.objects.Fixtures.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.Session;
import io.onefold.core.StoreFullException;
import io.onefold.objects.SpyStore.Hook;
import io.onefold.objects.internal.tree.NodeCache;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class MergerTest extends TableTestBase {
    private static final String FILLS_A_LOG = "x".repeat((int) TINY.logBytes());

    @Test
    void aMergeThatFallsBehindHoldsWritersBackAndBothLogsSurviveACrash() throws Exception {
        open(TINY);
        CompletableFuture<Void> gate = new CompletableFuture<>();
        spy.beforeNodeWrite = gate::join;
        put("a", FILLS_A_LOG);
        put("b", FILLS_A_LOG);
        FutureTask<String> third = new FutureTask<>(() -> put("c", ""));
        Thread.ofVirtual().start(third);
        try (Session session = table.session()) {
            assertThatThrownBy(() -> third.get(200, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
            assertThat(contents()).containsOnlyKeys("a", "b");
            assertThat(storedState().tree()).isNull();
            assertThat(scan(new View(storedState().layers(new NodeCache(0), session)), "", ""))
                    .containsOnlyKeys("a", "b");
        } finally {
            gate.complete(null);
        }
        assertThat(third.get()).isEqualTo("c");
        assertThat(contents()).containsOnlyKeys("a", "b", "c");
    }

    @Test
    void whileMergesFailAFullLogRefusesWritesAndThenRecovers() throws IOException {
        open(TINY);
        spy.beforeNodeWrite = () -> {
            throw new StoreFullException("full");
        };
        put("a", FILLS_A_LOG);
        put("b", FILLS_A_LOG);
        assertThatThrownBy(() -> put("c", "")).isInstanceOf(StoreFullException.class);
        open(TINY);
        assertThatThrownBy(() -> put("c", "")).isInstanceOf(StoreFullException.class);
        spy.beforeNodeWrite = Hook.NONE;
        put("d", "");
        assertThat(contents()).containsOnlyKeys("a", "b", "d");
    }

    @Test
    void theTimerMergesASmallLogAndTriesAgainAfterAFailure() throws IOException {
        AtomicInteger attempts = new AtomicInteger();
        spy.beforeNodeWrite = () -> {
            if (attempts.incrementAndGet() < 3) {
                throw new StoreFullException("full");
            }
        };
        open(new TableSettings(4, 1 << 20, 4000, 2, Duration.ofMillis(10)));
        put("a", "1");
        await(this::isAllInTree);
        assertThat(attempts).hasValue(3);
        assertThat(contents()).containsOnlyKeys("a");
    }

    @Test
    void closingLeavesATinyLogAloneAndMergesALargeOne() throws IOException {
        open(TableSettings.DEFAULTS);
        put("a", "1");
        spy.resetCounts();
        open(TableSettings.DEFAULTS);
        assertThat(spy.blocksWritten).hasValue(0);
        for (int i = 0; i < 20; i++) {
            put("key" + i, "x".repeat(50_000));
        }
        table.close();
        assertThat(isAllInTree()).isTrue();
    }

    @Test
    void aClosedTableDoesNotMergeUnderItsSuccessor() throws IOException {
        open(TableSettings.DEFAULTS);
        put("a", "1");
        Table closed = table;
        open(TableSettings.DEFAULTS);
        assertThatThrownBy(closed::mergeAll).hasMessageContaining("closed");
        put("b", "2");
        assertThat(contents()).containsOnlyKeys("a", "b");
    }

    private boolean isAllInTree() {
        try {
            return storedState().isAllInTree();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
