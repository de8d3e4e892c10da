package io.onefold.objects.internal.range;

import io.onefold.core.SessionExpiredException;
import io.onefold.objects.internal.session.Sessions;
import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.sorted.Span;
import io.onefold.objects.internal.table.Operation;
import io.onefold.objects.internal.table.Transaction;
import java.io.IOException;

/** What one run of an operation came to, kept until it is known whether that run counts. */
record Ending<T>(Sessions.Step<T> result, Changes changes) {
    static <T> Ending<T> of(Operation<T> operation, Reading reading) throws SessionExpiredException {
        Transaction transaction = new Transaction(reading, Changes.NONE);
        try {
            T result = operation.apply(transaction);
            return new Ending<>(() -> result, transaction.batch());
        } catch (SessionExpiredException expired) {
            throw expired;
        } catch (IOException | RuntimeException refusal) {
            return new Ending<>(
                    () -> {
                        throw refusal;
                    },
                    Changes.NONE);
        }
    }

    boolean refersToBlocks() {
        return changes.entriesIn(Span.ALL).stream()
                .anyMatch(entry -> !entry.references().isEmpty());
    }
}
