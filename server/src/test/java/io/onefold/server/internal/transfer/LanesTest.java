package io.onefold.server.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.StoreFullException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class LanesTest {

    @Test
    void smallTransfersOverlapAndLargeOnesFinishBeforeTheNext() throws IOException {
        CompletableFuture<Void> second = new CompletableFuture<>();
        List<String> finished = new CopyOnWriteArrayList<>();
        try (Lanes lanes = new Lanes()) {
            lanes.upload(1, () -> {
                second.join();
                finished.add("small");
            });
            lanes.upload(1 << 20, () -> finished.add("large"));
            assertThat(finished).containsExactly("large");
            lanes.upload(1, () -> second.complete(null));
            lanes.drain();
            assertThat(finished).containsExactly("large", "small");
        }
    }

    @Test
    void aFailureInALaneStopsTheRest() throws IOException {
        IOException failure = new StoreFullException("full");
        try (Lanes lanes = new Lanes()) {
            lanes.upload(1, () -> {
                throw failure;
            });
            assertThatThrownBy(lanes::drain).isSameAs(failure);
            assertThatThrownBy(() -> lanes.upload(1, () -> {})).isSameAs(failure);
        }
    }

    @Test
    void twoLargeRestoresRunAtOnceAndNoMore() throws IOException {
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        Phaser pair = new Phaser(2);
        try (Lanes lanes = new Lanes()) {
            for (int i = 0; i < 6; i++) {
                lanes.restore(1 << 20, () -> {
                    most.accumulateAndGet(running.incrementAndGet(), Math::max);
                    pair.arriveAndAwaitAdvance();
                    running.decrementAndGet();
                });
            }
            lanes.drain();
        }
        assertThat(most).hasValue(2);
    }
}
