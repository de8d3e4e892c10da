package io.onefold.server.internal.admin;

import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.onefold.server.internal.storage.Condition;
import io.onefold.server.internal.storage.JobBoard;
import io.onefold.server.internal.storage.JobKind;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.storage.Usage;
import java.io.IOException;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A node's meters, in Prometheus's text format. They need no token, so none of them names a bucket or key. */
public final class Metrics {
    /** Few, since each of S3's calls and statuses has them all. */
    private static final double[] LATENCY_BOUNDS_NANOS = {1e6, 5e6, 25e6, 100e6, 250e6, 1e9, 5e9, 30e9};

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private volatile @Nullable Usage usage;
    private volatile @Nullable Condition condition;

    public Metrics() {
        registry.config().meterFilter(new MeterFilter() {
            @Override
            public DistributionStatisticConfig configure(Meter.Id id, DistributionStatisticConfig config) {
                return id.getName().equals("onefold.s3.requests")
                        ? DistributionStatisticConfig.builder()
                                .serviceLevelObjectives(LATENCY_BOUNDS_NANOS)
                                .build()
                                .merge(config)
                        : config;
            }
        });
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
        new UptimeMetrics().bindTo(registry);
        gauge("buckets", "The number of buckets", Usage::buckets);
        gauge("objects", "The number of objects", Usage::objects);
        gauge("noncurrent.versions", "The number of noncurrent versions and delete markers", Usage::noncurrentVersions);
        gauge("given.bytes", "The sum of all versions' sizes", Usage::givenBytes);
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
        protection("folders", "The number of the store's folders", Condition::folders);
        protection("lost.folders", "Folders that are missing, empty, damaged or failing", Condition::lostFolders);
        protection(
                "survivable.failures",
                "How many more folders may fail with no data lost",
                Condition::survivableFailures);
        protection("repairs.owed", "1 if there is work for a repair", now -> now.repairsOwed() ? 1 : 0);
        FunctionCounter.builder("onefold.protection.damaged.reads", this, Metrics::damagedReads)
                .description("Reads that had to decode around damage")
                .register(registry);
        protection("parity.fragments", "How many may fail when no repair is owed", Condition::parityFragments);
        protection("writable", "1 if the store takes writes", now -> now.writable() ? 1 : 0);
        time("collection", Condition::lastCollection);
        time("scrub", Condition::lastScrub);
    }

    private double damagedReads() {
        Condition now = condition;
        return now == null ? 0 : (double) now.damagedReads();
    }

    /** The tag is not called job, since Prometheus sets that one itself. */
    public void watch(JobBoard jobs) {
        for (JobKind kind : JobKind.values()) {
            Gauge.builder("onefold.job.running", () -> jobs.state(kind).started() == null ? 0 : 1)
                    .description("1 while the job runs on this node")
                    .tag("kind", kind.label())
                    .register(registry);
            FunctionCounter.builder("onefold.job.failures", jobs, board ->
                            (double) board.state(kind).failures())
                    .description("Runs of the job that ended in an error")
                    .tag("kind", kind.label())
                    .register(registry);
        }
    }

    private void gauge(String name, String description, ToLongFunction<Usage> figure) {
        register("onefold.usage." + name, description, () -> usage, figure);
    }

    private void protection(String name, String description, ToLongFunction<Condition> figure) {
        register("onefold.protection." + name, description, () -> condition, figure);
    }

    private void time(String work, Function<Condition, @Nullable Instant> time) {
        register(
                "onefold.last." + work + ".timestamp.seconds",
                "When the last " + work + " ended, or 0",
                () -> condition,
                now -> requireNonNullElse(time.apply(now), Instant.EPOCH).getEpochSecond());
    }

    private <T> void register(String name, String description, Supplier<@Nullable T> source, ToLongFunction<T> figure) {
        Gauge.builder(name, () -> {
                    T known = source.get();
                    return known == null ? Double.NaN : (double) figure.applyAsLong(known);
                })
                .description(description)
                .register(registry);
    }

    public MeterRegistry registry() {
        return registry;
    }

    /** All meters. A store that is damaged, or a node without a majority, still has most of them, and that is when they are needed. */
    String scrape(Storage storage) throws IOException {
        condition = storage.condition();
        try {
            usage = storage.usage();
        } catch (IOException e) {
            usage = null;
        }
        return registry.scrape();
    }
}
