package io.onefold.server.internal.admin;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.onefold.server.internal.storage.Savings;
import io.onefold.server.internal.storage.Usage;
import java.util.function.ToLongFunction;

/** A node's meters, in Prometheus's text format. They need no token, so none of them names a bucket or key. */
public final class Metrics {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private volatile Usage usage = new Usage(0, 0, 0, 0, 0, 0, 0, new Savings(0, 0, 0));

    public Metrics() {
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
        new UptimeMetrics().bindTo(registry);
        gauge("buckets", "The number of buckets", Usage::buckets);
        gauge("objects", "The number of objects", Usage::objects);
        gauge("given.bytes", "The sum of the objects' sizes", Usage::givenBytes);
        gauge(
                "unique.bytes",
                "The size of the data after deduplication, before deltas and compression",
                Usage::uniqueBytes);
        gauge(
                "delta.saved.bytes",
                "What deltas save",
                figures -> figures.saved().deltaBytes());
        gauge("stored.bytes", "The size of the store's files", Usage::storedBytes);
        gauge("free.bytes", "The room left on the store's disk", Usage::freeBytes);
    }

    private void gauge(String name, String description, ToLongFunction<Usage> figure) {
        Gauge.builder("onefold.usage." + name, () -> figure.applyAsLong(usage))
                .description(description)
                .register(registry);
    }

    public MeterRegistry registry() {
        return registry;
    }

    /** All meters, with the store's figures as {@code current} gives them. */
    String scrape(Usage current) {
        usage = current;
        return registry.scrape();
    }
}
