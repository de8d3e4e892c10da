package io.onefold.gpu.internal.tool;

import io.onefold.core.spi.FingerprintDevice.Answer;
import io.onefold.gpu.internal.device.GpuDevice;
import io.onefold.gpu.internal.device.Gpus;
import io.onefold.gpu.internal.device.Layout;
import io.onefold.gpu.internal.driver.Driver;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One GPU's rows of the benchmark. A row whose digests are wrong is an error. */
record GpuBench(String model, Row bus, Row kernelOnBatch, Row kernelOnAll, Row oneStream, Row allStreams) {
    private record Sent(Sample sample, CompletableFuture<Answer> answer) {}

    static GpuBench run(Driver driver, int ordinal, Workload workload, Duration time) throws IOException {
        String name = Gpus.name(ordinal);
        String model;
        Row bus;
        Row kernelOnBatch;
        Row kernelOnAll;
        try (Driver.Context context = driver.open(ordinal)) {
            model = context.model();
            int bytes = Math.toIntExact(Layout.bytesFor(workload.whole.chunks));
            Driver.Buffer buffer = context.allocate(bytes);
            Driver.Stream stream = context.newStream();
            bus = Row.during(time, name, "copy from pinned memory", Row.repeating(() -> {
                stream.copyIn(buffer, 0, bytes);
                stream.await();
                return bytes;
            }));
            kernelOnBatch = kernel(name, "one batch", workload.batches.getFirst(), buffer, stream, time);
            kernelOnAll = kernel(name, "all the data", workload.whole, buffer, stream, time);
        }
        GpuDevice.Limits limits = GpuDevice.Limits.DEFAULT;
        Row oneStream = withCopies(driver, ordinal, limits.withStreams(1), workload.batches, time);
        Row allStreams = withCopies(driver, ordinal, limits, workload.batches, time);
        return new GpuBench(model, bus, kernelOnBatch, kernelOnAll, oneStream, allStreams);
    }

    List<Row> rows() {
        return List.of(bus, kernelOnBatch, kernelOnAll, oneStream, allStreams);
    }

    private static Row kernel(
            String name, String what, Sample sample, Driver.Buffer buffer, Driver.Stream stream, Duration time)
            throws IOException {
        Layout layout = new Layout(sample.chunks);
        layout.send(sample.prefix, buffer, stream);
        Row row = Row.during(time, name, "kernel alone, " + what, Row.repeating(() -> {
            layout.launch(buffer, stream);
            stream.await();
            return sample.bytes;
        }));
        byte[] digests = new byte[sample.chunks.size() * Layout.DIGEST_BYTES];
        layout.receive(buffer, stream, digests, 0);
        sample.verify(digests);
        return row;
    }

    /** From the heap to the digests, as for a store that keeps every stream supplied. */
    private static Row withCopies(
            Driver driver, int ordinal, GpuDevice.Limits limits, List<Sample> batches, Duration time)
            throws IOException {
        String work = "with copies, " + limits.streams() + (limits.streams() == 1 ? " stream" : " streams");
        try (GpuDevice device = GpuDevice.open(driver, ordinal, limits)) {
            return Row.during(time, device.name(), work, deadlineNanos -> {
                Deque<Sent> outstanding = new ArrayDeque<>();
                long bytes = 0;
                int next = 0;
                while (true) {
                    while (outstanding.size() < 2 * limits.streams()
                            && (next == 0 || System.nanoTime() - deadlineNanos < 0)) {
                        Sample sample = batches.get(next++ % batches.size());
                        outstanding.addLast(new Sent(sample, device.fingerprint(sample.prefix, sample.chunks)));
                    }
                    Sent oldest = outstanding.pollFirst();
                    if (oldest == null) {
                        return bytes;
                    }
                    oldest.sample().verify(oldest.answer());
                    bytes += oldest.sample().bytes;
                }
            });
        }
    }
}
