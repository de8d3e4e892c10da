package io.onefold.server.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.StoreFullException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class LanesTest {

    @Test
    void smallTransfersOverlapAndLargeOnesFinishBeforeTheNext() throws IOException {
        CompletableFuture<Void> second = new CompletableFuture<>();
        List<String> finished = new CopyOnWriteArrayList<>();
        try (Lanes lanes = new Lanes()) {
            lanes.run(1, () -> {
                second.join();
                finished.add("small");
            });
            lanes.run(1 << 20, () -> finished.add("large"));
            assertThat(finished).containsExactly("large");
            lanes.run(1, () -> second.complete(null));
            lanes.drain();
            assertThat(finished).containsExactly("large", "small");
        }
    }

    @Test
    void aFailureInALaneStopsTheRest() throws IOException {
        IOException failure = new StoreFullException("full");
        try (Lanes lanes = new Lanes()) {
            lanes.run(1, () -> {
                throw failure;
            });
            assertThatThrownBy(lanes::drain).isSameAs(failure);
            assertThatThrownBy(() -> lanes.run(1, () -> {})).isSameAs(failure);
        }
    }
}
