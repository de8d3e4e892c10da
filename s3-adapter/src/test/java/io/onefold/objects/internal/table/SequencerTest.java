package io.onefold.objects.internal.table;

import static io.onefold.objects.Fixtures.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.OnefoldException;
import io.onefold.core.Session;
import io.onefold.core.StoreFullException;
import io.onefold.objects.SpyStore.Hook;
import io.onefold.objects.internal.tree.NodeCache;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class SequencerTest extends TableTestBase {
    @Test
    void waitingRequestsShareOneLogBlockAndOneCommit() throws IOException {
        List<Request<String>> requests = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            requests.add(claim("key" + i, ""));
        }
        runAsOneQueue(requests);
        assertThat(spy.commits).hasValue(1);
        assertThat(spy.blocksWritten).as("the log block and the root").hasValue(2);
        open(TableSettings.DEFAULTS);
        assertThat(contents()).hasSize(100);
    }

    @Test
    void aRequestSeesItsBatchMatesAndARefusedOneLeavesNothing() throws IOException {
        List<Request<String>> requests = List.of(claim("a", "first"), claim("a", "second"), claim("b", "third"));
        runAsOneQueue(requests);
        assertThat(requests.get(0).await()).isEqualTo("first");
        assertThatThrownBy(requests.get(1)::await).hasMessage("taken");
        open(TableSettings.DEFAULTS);
        assertThat(contents()).isEqualTo(Map.of("a", "first", "b", "third"));
    }

    @Test
    void aRefusalThatRestsOnAFailedBatchIsNotReported() throws IOException {
        spy.beforeCommit = () -> {
            throw new StoreFullException("full");
        };
        List<Request<String>> requests = List.of(claim("a", "first"), claim("a", "second"));
        runAsOneQueue(requests);
        for (Request<String> request : requests) {
            assertThatThrownBy(request::await).isInstanceOf(StoreFullException.class);
        }
    }

    @Test
    void aBadSessionFailsOnlyItsOwnRequest() throws IOException {
        Session closed = spy.store().session();
        closed.close();
        List<Request<String>> requests = List.of(claim("a", "lost", closed), claim("a", "kept"), claim("b", "kept"));
        runAsOneQueue(requests);
        assertThatThrownBy(requests.get(0)::await).isInstanceOf(IllegalStateException.class);
        assertThat(requests.get(1).await()).isEqualTo("kept");
        open(TableSettings.DEFAULTS);
        assertThat(contents()).isEqualTo(Map.of("a", "kept", "b", "kept"));
    }

    @Test
    void aQueueTooLargeForOneBlockBecomesSeveralBatches() throws IOException {
        List<Request<String>> requests = new ArrayList<>();
        for (int i = 0; i < 150; i++) {
            requests.add(claim("key" + i, "x".repeat(50_000)));
        }
        runAsOneQueue(requests);
        open(TableSettings.DEFAULTS);
        assertThat(contents()).hasSize(150);
    }

    @Test
    void aChangeIsVisibleOnlyOnceItIsDurable() throws Exception {
        open(TableSettings.DEFAULTS);
        Semaphore gate = new Semaphore(0);
        spy.beforeCommit = gate::acquireUninterruptibly;
        CompletableFuture<Boolean> stillInterrupted = new CompletableFuture<>();
        Thread writer = Thread.ofVirtual().start(() -> {
            try {
                put("a", "1");
                stillInterrupted.complete(Thread.interrupted());
            } catch (IOException e) {
                stillInterrupted.completeExceptionally(e);
            }
        });
        await(gate::hasQueuedThreads);
        writer.interrupt();
        assertThat(contents()).isEmpty();
        gate.release();
        assertThat(stillInterrupted.get()).isTrue();
        assertThat(contents()).containsOnlyKeys("a");
    }

    @Test
    void aFailedCommitLeavesTheEarlierStateAndTheNextOneWorks() throws IOException {
        open(TableSettings.DEFAULTS);
        put("a", "old");
        spy.beforeCommit = () -> {
            throw new StoreFullException("full");
        };
        assertThatThrownBy(() -> put("a", "lost")).isInstanceOf(StoreFullException.class);
        spy.beforeCommit = () -> {
            throw new OutOfMemoryError("on purpose");
        };
        assertThatThrownBy(() -> put("a", "lost")).hasCauseInstanceOf(OutOfMemoryError.class);
        spy.beforeCommit = Hook.NONE;
        put("b", "new");
        assertThat(contents()).isEqualTo(Map.of("a", "old", "b", "new"));
        open(TableSettings.DEFAULTS);
        assertThat(contents()).isEqualTo(Map.of("a", "old", "b", "new"));
    }

    @Test
    void afterAFailedCommitEvenAnAnswerThatChangesNothingIsCommitted() throws IOException {
        open(TableSettings.DEFAULTS);
        spy.beforeCommit = () -> {
            throw new IOException("the sync failed, and the record may be on disk");
        };
        assertThatThrownBy(() -> put("a", "in doubt")).hasMessageContaining("sync failed");
        spy.beforeCommit = Hook.NONE;
        spy.resetCounts();
        for (int i = 0; i < 2; i++) {
            boolean found = table.write(transaction -> transaction.get(bytes("a")) != null);
            assertThat(found).isFalse();
            assertThat(spy.commits).hasValue(1);
        }
    }

    private Request<String> claim(String key, String value) {
        return claim(key, value, spy.store().session());
    }

    private static Request<String> claim(String key, String value, Session session) {
        return new Request<>(
                transaction -> {
                    boolean taken = transaction.get(bytes(key)) != null;
                    transaction.put(entry(key, value));
                    if (taken) {
                        throw new OnefoldException("taken");
                    }
                    return value;
                },
                session);
    }

    /** Queues them all before the sequencer starts. */
    private void runAsOneQueue(List<Request<String>> requests) throws IOException {
        try (Session session = spy.store().session()) {
            TableRoot root = new TableRoot(session);
            NodeCache nodes = new NodeCache(0);
            LogMerge merge = new LogMerge(spy.store(), root, nodes, TableSettings.DEFAULTS);
            Sequencer sequencer =
                    new Sequencer(spy.store(), root, nodes, new Merger(root, merge, TableSettings.DEFAULTS));
            for (Request<String> request : requests) {
                sequencer.submit(request);
            }
            sequencer.stop();
            sequencer.run();
        }
    }
}
