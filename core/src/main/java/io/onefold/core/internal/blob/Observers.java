package io.onefold.core.internal.blob;

import io.onefold.core.internal.format.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Shows a stream to its digests. Each sees the buffers in order, and none waits for another. */
final class Observers {
    private final List<Consumer<ByteBuffer>> observers = new ArrayList<>();
    private final List<CompletableFuture<?>> latest = new ArrayList<>();

    void add(Consumer<ByteBuffer> observer) {
        observers.add(observer);
        latest.add(CompletableFuture.completedFuture(true));
    }

    /** The bytes must stay as they are until the result completes. */
    CompletableFuture<?> show(Bytes bytes, Executor executor) {
        for (int i = 0; i < observers.size(); i++) {
            Consumer<ByteBuffer> observer = observers.get(i);
            latest.set(i, latest.get(i).thenRunAsync(() -> observer.accept(bytes.buffer()), executor));
        }
        return CompletableFuture.allOf(latest.toArray(CompletableFuture<?>[]::new));
    }
}
