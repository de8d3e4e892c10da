package io.onefold.server.internal.cluster.net;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.onefold.server.internal.cluster.net.Network.Service;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Requests and replies that crossed a socket, with their frame headers. Heartbeats and TLS's own bytes are left out. */
public final class Traffic implements MeterBinder {
    public record Count(long messages, long bytes) {}

    static final class Meter {
        private final LongAdder messages = new LongAdder();
        private final LongAdder bytes = new LongAdder();

        void add(int payloadBytes) {
            messages.increment();
            bytes.add(Frame.HEADER_BYTES + payloadBytes);
        }

        Count read() {
            return new Count(messages.sum(), bytes.sum());
        }
    }

    private record Flow(Service service, boolean sent) {}

    private final Map<Flow, Meter> meters = new ConcurrentHashMap<>();

    Traffic() {}

    public Count sent(Service service) {
        return meter(service, true).read();
    }

    public Count received(Service service) {
        return meter(service, false).read();
    }

    Meter meter(Service service, boolean sent) {
        return meters.computeIfAbsent(new Flow(service, sent), flow -> new Meter());
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        for (Service service : Service.values()) {
            for (boolean sent : List.of(true, false)) {
                String[] tags = {
                    "service", service.name().toLowerCase(Locale.ROOT), "direction", sent ? "sent" : "received"
                };
                Meter meter = meter(service, sent);
                FunctionCounter.builder("onefold.peer.messages", meter.messages, LongAdder::doubleValue)
                        .description("Requests and replies between nodes")
                        .tags(tags)
                        .register(registry);
                FunctionCounter.builder("onefold.peer.bytes", meter.bytes, LongAdder::doubleValue)
                        .description("The size of the requests and replies between nodes")
                        .tags(tags)
                        .register(registry);
            }
        }
    }
}
