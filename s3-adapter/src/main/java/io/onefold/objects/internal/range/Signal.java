package io.onefold.objects.internal.range;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Wakes one thread, which waits by the cluster's clock. A wake-up that comes first is kept. */
final class Signal {
    private final Cluster cluster;
    private volatile CompletableFuture<Boolean> event = new CompletableFuture<>();

    Signal(Cluster cluster) {
        this.cluster = cluster;
    }

    void raise() {
        event.complete(true);
    }

    /** Returns whether it was raised. Look at the state afterwards: a raise during the return counts for this one. */
    boolean await(Duration limit) {
        try {
            cluster.await(event, limit);
        } catch (IOException interrupted) {
            // Only closing the table may end its threads, since writers wait for them.
            Thread.interrupted();
        }
        boolean wasRaised = event.isDone();
        if (wasRaised) {
            event = new CompletableFuture<>();
        }
        return wasRaised;
    }
}
