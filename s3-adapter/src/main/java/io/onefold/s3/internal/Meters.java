package io.onefold.s3.internal;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.onefold.s3.internal.calls.RequestObserver;
import io.onefold.s3.internal.calls.Trail;
import io.onefold.s3.internal.http.Exchange;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Reports requests to Micrometer. No other class of the server needs that library to be there. */
public final class Meters implements RequestObserver {

    private record Outcome(String callName, int status) {}

    private final Map<Outcome, Timer> timers = new ConcurrentHashMap<>();
    private final MeterRegistry registry;
    private final Counter received;
    private final Counter sent;

    private Meters(MeterRegistry registry) {
        this.registry = registry;
        this.received = Counter.builder("onefold.s3.received")
                .baseUnit("bytes")
                .description("Request bodies")
                .register(registry);
        this.sent = Counter.builder("onefold.s3.sent")
                .baseUnit("bytes")
                .description("Response bodies")
                .register(registry);
    }

    public static RequestObserver in(MeterRegistry registry) {
        return new Meters(registry);
    }

    @Override
    public void finished(Trail request, Exchange exchange) {
        timers.computeIfAbsent(new Outcome(request.callName(), exchange.status()), this::timer)
                .record(request.elapsedNanos(), TimeUnit.NANOSECONDS);
        received.increment((double) exchange.receivedBytes());
        sent.increment((double) exchange.sentBytes());
    }

    private Timer timer(Outcome outcome) {
        return Timer.builder("onefold.s3.requests")
                .description("S3 requests, from their head to the end of their response")
                .tag("call", outcome.callName())
                .tag("status", Integer.toString(outcome.status()))
                .register(registry);
    }
}
