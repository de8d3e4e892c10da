package io.onefold.server.internal.console;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What one CPU, GPU or neighbouring node has fingerprinted for this process.
 *
 * @param reasons the bytes, by why they were hashed there
 * @param faults how often it was set aside
 */
public record Fingerprinter(String resource, long bytes, Map<String, Long> reasons, long faults) {
    public static List<Fingerprinter> allIn(MeterRegistry registry) {
        Map<String, Map<String, Long>> bytes = read(registry, "onefold.fingerprint.bytes");
        Map<String, Map<String, Long>> faults = read(registry, "onefold.fingerprint.faults");
        return Stream.concat(bytes.keySet().stream(), faults.keySet().stream())
                .distinct()
                .map(resource -> {
                    Map<String, Long> reasons = bytes.getOrDefault(resource, Map.of());
                    return new Fingerprinter(
                            resource, sum(reasons), reasons, sum(faults.getOrDefault(resource, Map.of())));
                })
                .toList();
    }

    private static Map<String, Map<String, Long>> read(MeterRegistry registry, String name) {
        Map<String, Map<String, Long>> counts = new TreeMap<>();
        for (FunctionCounter counter : registry.find(name).functionCounters()) {
            counts.computeIfAbsent(requireNonNull(counter.getId().getTag("resource")), resource -> new TreeMap<>())
                    .put(requireNonNull(counter.getId().getTag("reason")), Math.round(counter.count()));
        }
        return counts;
    }

    private static long sum(Map<String, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }
}
