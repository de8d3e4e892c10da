package io.onefold.gpu.internal.tool;

import java.io.IOException;
import java.time.Duration;

/** One measurement. The CPU time is that of the whole process, so it includes the driver's threads and the collector. */
record Row(
        String resource,
        String work,
        long bytes,
        double seconds,
        double cpuSeconds,
        double gigabytesPerSecond,
        double cpuSecondsPerGigabyte) {

    interface Work {
        /** Returns the bytes that it dealt with. */
        long run() throws IOException;
    }

    interface TimedWork {
        /** Works at least once, and until {@link System#nanoTime} reaches the deadline. Returns the bytes. */
        long runUntil(long deadlineNanos) throws IOException;
    }

    private Row(String resource, String work, long bytes, double seconds, double cpuSeconds) {
        this(resource, work, bytes, seconds, cpuSeconds, bytes / 1e9 / seconds, cpuSeconds / (bytes / 1e9));
    }

    static Row once(String resource, String name, Work work) throws IOException {
        Duration cpuBefore = cpuTime();
        long startNanos = System.nanoTime();
        long bytes = work.run();
        double seconds = (System.nanoTime() - startNanos) / 1e9;
        return new Row(
                resource, name, bytes, seconds, cpuTime().minus(cpuBefore).toNanos() / 1e9);
    }

    /** Measures for {@code time}, after a warm-up of half as long. */
    static Row during(Duration time, String resource, String name, TimedWork work) throws IOException {
        work.runUntil(System.nanoTime() + time.toNanos() / 2);
        return once(resource, name, () -> work.runUntil(System.nanoTime() + time.toNanos()));
    }

    static TimedWork repeating(Work work) {
        return deadlineNanos -> {
            long bytes = 0;
            do {
                bytes += work.run();
            } while (System.nanoTime() - deadlineNanos < 0);
            return bytes;
        };
    }

    Row plus(Row other) {
        return new Row(resource, work, bytes + other.bytes, seconds + other.seconds, cpuSeconds + other.cpuSeconds);
    }

    private static Duration cpuTime() throws IOException {
        return ProcessHandle.current()
                .info()
                .totalCpuDuration()
                .orElseThrow(() -> new IOException("this system does not tell a process its CPU time"));
    }
}
