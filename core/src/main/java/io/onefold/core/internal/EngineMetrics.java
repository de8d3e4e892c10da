package io.onefold.core.internal;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.onefold.core.StoreStats;
import io.onefold.core.internal.block.Traffic;
import io.onefold.core.internal.schedule.Ledger;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A store's meters. No other class of the engine touches Micrometer, which is what makes it optional. */
public final class EngineMetrics {
    private static final String BYTES = "bytes";

    private final Engine engine;
    private final MeterRegistry registry;
    private final List<Meter> meters = new ArrayList<>();

    private EngineMetrics(Engine engine, MeterRegistry registry) {
        this.engine = engine;
        this.registry = registry;
    }

    /** Registers the meters until the store is closed. */
    public static void bind(Engine engine, Ledger fingerprints, MeterRegistry registry) {
        EngineMetrics metrics = new EngineMetrics(engine, registry);
        Traffic traffic = engine.traffic();
        metrics.counter("onefold.engine.written", BYTES, "Bytes written to blobs", traffic.givenBytes());
        metrics.counter(
                "onefold.engine.duplicate",
                BYTES,
                "Bytes of blocks that the store had already",
                traffic.duplicateBytes());
        metrics.counter(
                "onefold.engine.new", BYTES, "Bytes of new blocks, before deltas and compression", traffic.newBytes());
        metrics.counter("onefold.engine.read", BYTES, "Bytes read from blobs", traffic.readBytes());
        metrics.counter("onefold.engine.commits", null, "Commits", traffic.commits());
        metrics.gauge("onefold.store.blocks", null, "Distinct blocks", StoreStats::blocks);
        metrics.gauge("onefold.store.unique", BYTES, "Size of the blobs' distinct blocks", StoreStats::uniqueBytes);
        metrics.gauge("onefold.store.stored", BYTES, "Size of the store's files", StoreStats::storedBytes);
        metrics.gauge("onefold.store.free", BYTES, "Room left on the store's disk", StoreStats::freeBytes);
        fingerprints.listen(metrics::counter);
        engine.afterClose(() -> {
            fingerprints.listen((line, count) -> {});
            metrics.meters.forEach(registry::remove);
        });
    }

    private void counter(Ledger.Line line, LongAdder count) {
        FunctionCounter.Builder<LongAdder> counter = switch (line.measure()) {
            case BYTES ->
                FunctionCounter.builder("onefold.fingerprint.bytes", count, LongAdder::sum)
                        .baseUnit(BYTES)
                        .description("Bytes that were fingerprinted, by where and why");
            case FAULTS ->
                FunctionCounter.builder("onefold.fingerprint.faults", count, LongAdder::sum)
                        .description("Times that a device was set aside");
        };
        meters.add(counter.tags("resource", line.resource(), "reason", line.reason())
                .register(registry));
    }

    private void counter(String name, @Nullable String unit, String description, LongAdder count) {
        meters.add(FunctionCounter.builder(name, count, LongAdder::sum)
                .baseUnit(unit)
                .description(description)
                .register(registry));
    }

    private void gauge(String name, @Nullable String unit, String description, ToLongFunction<StoreStats> figure) {
        Supplier<Number> value = () -> {
            try {
                return figure.applyAsLong(engine.stats());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        meters.add(Gauge.builder(name, value)
                .baseUnit(unit)
                .description(description)
                .register(registry));
    }
}
