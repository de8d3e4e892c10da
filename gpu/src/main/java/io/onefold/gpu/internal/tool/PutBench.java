package io.onefold.gpu.internal.tool;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.onefold.core.Onefold;
import io.onefold.core.spi.FingerprintDevice;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A whole put into a new store in the temp folder, and a second of the same data, in which fingerprints weigh most. */
record PutBench(Row newData, Row duplicates, double offloadedBytes) {

    static PutBench run(List<FingerprintDevice> devices, byte[] data) throws IOException {
        String resource = devices.isEmpty() ? "cpu" : "cpu+gpu";
        MeterRegistry meters = new SimpleMeterRegistry();
        Path folder = Files.createTempDirectory("onefold-bench-");
        try (Onefold store = Onefold.builder(folder)
                .fingerprintDevices(devices)
                .metrics(meters)
                .open()) {
            Row newData = Row.once(resource, "put, new data", () -> store.put("new", new ByteArrayInputStream(data)));
            Row duplicates =
                    Row.once(resource, "put, duplicates", () -> store.put("again", new ByteArrayInputStream(data)));
            double offloaded = meters.get("onefold.fingerprint.bytes").functionCounters().stream()
                    .filter(counter -> !"cpu".equals(counter.getId().getTag("resource")))
                    .filter(counter -> !"probe".equals(counter.getId().getTag("reason")))
                    .mapToDouble(FunctionCounter::count)
                    .sum();
            return new PutBench(newData, duplicates, offloaded);
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    PutBench plus(PutBench other) {
        return new PutBench(
                newData.plus(other.newData), duplicates.plus(other.duplicates), offloadedBytes + other.offloadedBytes);
    }

    double offloadedShare() {
        return offloadedBytes / (newData.bytes() + duplicates.bytes());
    }
}
