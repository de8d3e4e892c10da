package io.onefold.s3.internal.calls;

import io.onefold.s3.AuditEvent;
import io.onefold.s3.internal.http.Exchange;
import java.util.List;
import java.util.function.Consumer;

/** Hears of each request once it is over. */
public interface RequestObserver {
    void finished(Trail request, Exchange exchange);

    /** One that passes on what each request changed, if anything. */
    static RequestObserver ofChanges(Consumer<List<AuditEvent>> listener) {
        return (request, exchange) -> {
            List<AuditEvent> changes = request.changes();
            if (!changes.isEmpty()) {
                listener.accept(changes);
            }
        };
    }
}
