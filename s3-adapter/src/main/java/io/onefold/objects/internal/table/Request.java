package io.onefold.objects.internal.table;

import io.onefold.core.Session;
import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.sorted.Layer;
import java.io.IOException;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** An operation on its way through the sequencer, with the session that holds its data. */
final class Request<T> {
    private final Operation<T> operation;
    private final Session session;
    private final CompletableFuture<T> outcome = new CompletableFuture<>();
    private @Nullable Runnable answer;

    Request(Operation<T> operation, Session session) {
        this.operation = operation;
        this.session = session;
    }

    /** Returns the batch with this request's changes. A request that is refused adds neither changes nor its session. */
    Changes addTo(Changes batch, Collection<Session> participants, Layer snapshot) {
        Transaction transaction = new Transaction(snapshot, batch);
        try {
            T result = operation.apply(transaction);
            answer = () -> outcome.complete(result);
            participants.add(session);
            return transaction.batch();
        } catch (IOException | RuntimeException refusal) {
            answer = () -> fail(refusal);
            return batch;
        }
    }

    /** Call this once the batch is durable. A refusal waits for that too, since it may rest on a batch-mate's change. */
    void answer() {
        if (answer != null) {
            answer.run();
        }
    }

    void fail(Throwable failure) {
        outcome.completeExceptionally(failure);
    }

    /** Ignores interrupts, since the caller must not close its session while that is being committed. */
    T await() throws IOException {
        try {
            return outcome.join();
        } catch (CompletionException wrapper) {
            switch (wrapper.getCause()) {
                case IOException failure -> throw failure;
                case RuntimeException failure -> throw failure;
                case null, default -> throw wrapper;
            }
        }
    }
}
