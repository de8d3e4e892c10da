package io.onefold.gpu.internal.tool;

import io.onefold.core.spi.FingerprintDevice;
import io.onefold.gpu.internal.device.Gpus;
import io.onefold.gpu.internal.driver.Driver;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of {@code gpu bench}.
 *
 * @param putShareOnGpu how much of its fingerprinting a put gave to the GPUs
 * @param whyNoGpu why there are only the CPU's rows
 */
record Bench(
        int dataBytes,
        List<Row> rows,
        List<Ratios> gpus,
        @Nullable Double putShareOnGpu,
        @Nullable String whyNoGpu,
        List<String> problems)
        implements GpuTool.Report {

    /** All streams with copies, against the bus, against one stream, and against the CPU time of hashing on the CPU. */
    record Ratios(String name, String model, double shareOfBus, double timesOneStream, double shareOfCpuTime) {}

    private static final int PUT_ROUNDS = 3;

    static Bench run(GpuTool.DriverSource source, int dataBytes, Duration time) throws IOException {
        Workload workload = new Workload(dataBytes);
        Row cores = allCores(workload, time);
        List<Row> rows = new ArrayList<>(List.of(cores));
        Driver driver;
        int count;
        try {
            driver = source.load();
            count = Gpus.count(driver);
        } catch (IOException e) {
            puts(List.of(List.of()), workload, rows);
            return new Bench(dataBytes, rows, List.of(), null, e.getMessage(), List.of());
        }

        List<Ratios> gpus = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (int ordinal = 0; ordinal < count; ordinal++) {
            try {
                GpuBench gpu = GpuBench.run(driver, ordinal, workload, time);
                rows.addAll(gpu.rows());
                gpus.add(ratios(gpu, cores));
            } catch (IOException e) {
                problems.add(Gpus.name(ordinal) + " was not measured: " + e.getMessage());
            }
        }
        if (gpus.isEmpty()) {
            puts(List.of(List.of()), workload, rows);
            return new Bench(dataBytes, rows, gpus, null, "none could be measured", problems);
        }
        List<FingerprintDevice> devices = List.copyOf(Gpus.open(driver, problems::add));
        try {
            PutBench withGpus = puts(List.of(List.of(), devices), workload, rows);
            return new Bench(dataBytes, rows, gpus, withGpus.offloadedShare(), null, problems);
        } finally {
            devices.forEach(FingerprintDevice::close);
        }
    }

    private static Row allCores(Workload workload, Duration time) throws IOException {
        int cores = Runtime.getRuntime().availableProcessors();
        Sample all = workload.whole;
        int count = all.chunks.size();
        return Row.during(time, "cpu", "SHA-256 on all cores (" + cores + ")", Row.repeating(() -> {
            IntStream.range(0, count).parallel().forEach(i -> Sample.digests(all.prefix, all.chunks.subList(i, i + 1)));
            return all.bytes;
        }));
    }

    /** Adds the rows of each choice of devices, which take turns after a warm-up. Returns the last choice's sums. */
    private static PutBench puts(List<List<FingerprintDevice>> choices, Workload workload, List<Row> rows)
            throws IOException {
        PutBench[] sums = new PutBench[choices.size()];
        for (int round = 0; round <= PUT_ROUNDS; round++) {
            for (int choice = 0; choice < sums.length; choice++) {
                PutBench put = PutBench.run(choices.get(choice), workload.data);
                sums[choice] = round <= 1 ? put : sums[choice].plus(put);
            }
        }
        for (PutBench sum : sums) {
            rows.add(sum.newData());
            rows.add(sum.duplicates());
        }
        return sums[sums.length - 1];
    }

    private static Ratios ratios(GpuBench gpu, Row cores) {
        Row all = gpu.allStreams();
        return new Ratios(
                all.resource(),
                gpu.model(),
                all.gigabytesPerSecond() / gpu.bus().gigabytesPerSecond(),
                all.gigabytesPerSecond() / gpu.oneStream().gigabytesPerSecond(),
                all.cpuSecondsPerGigabyte() / cores.cpuSecondsPerGigabyte());
    }

    @Override
    public String text() {
        StringBuilder text = new StringBuilder(format("%-8s %-28s %8s %10s\n", "on", "work", "GB/s", "CPU s/GB"));
        for (Row row : rows) {
            text.append(format(
                    "%-8s %-28s %8.2f %10.3f\n",
                    row.resource(), row.work(), row.gigabytesPerSecond(), row.cpuSecondsPerGigabyte()));
        }
        text.append(format("\nThe data is %.0f MiB of random bytes.\n", dataBytes / (double) (1 << 20)));
        for (Ratios gpu : gpus) {
            text.append(format(
                    "%s (%s), all streams: %.0f%% of the bus, %.2f times one stream, %.0f%% of the CPU time of the cores.\n",
                    gpu.name(), gpu.model(), 100 * gpu.shareOfBus(), gpu.timesOneStream(), 100 * gpu.shareOfCpuTime()));
        }
        if (putShareOnGpu != null) {
            text.append(format("The puts on cpu+gpu gave %.0f%% of their bytes to a GPU.\n", 100 * putShareOnGpu));
        }
        if (whyNoGpu != null) {
            text.append("There are no rows for a GPU: " + whyNoGpu + ".\n");
        }
        return text.toString();
    }

    @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not a dependency.
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
