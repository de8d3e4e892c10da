package io.onefold.server.internal.cli;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** SIGINT or SIGTERM, as a command sees it. */
public final class StopSignal {
    private final CompletableFuture<Void> raised = new CompletableFuture<>();
    private volatile boolean handled;

    /** Runs the clean-ups, and returns whether the command will now finish by itself and should be waited for. */
    public boolean raise() {
        raised.complete(null);
        return handled;
    }

    boolean isRaised() {
        return raised.isDone();
    }

    boolean isRaisedWithin(Duration wait) {
        return raised.thenApply(signal -> true)
                .completeOnTimeout(false, wait.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Has {@code cleanUp} run before the process ends on a signal. */
    void onRaise(Runnable cleanUp) {
        var unused = raised.thenRun(cleanUp);
    }

    /** Says whether the command will {@link #await} the signal and then finish. */
    void handle(boolean promised) {
        handled = promised;
    }

    void await() {
        raised.join();
    }
}
