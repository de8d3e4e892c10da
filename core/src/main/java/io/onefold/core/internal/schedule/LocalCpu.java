package io.onefold.core.internal.schedule;

/** What is known of this machine's processor: its cores, what they are doing, and how fast they have hashed lately. */
final class LocalCpu {
    static final String NAME = "cpu";

    /** The time of less than this is mostly overhead. */
    private static final int MIN_MEASURED_BYTES = 32 << 10;

    final int cores;
    private int running;
    private long runningBytes;
    private double nanosPerByte = 1;

    LocalCpu(int cores) {
        this.cores = cores;
    }

    boolean admits() {
        return running < cores;
    }

    void start(Job job) {
        running++;
        runningBytes += job.bytes;
    }

    void finish(Job job) {
        running--;
        runningBytes -= job.bytes;
    }

    void measure(long bytes, long nanos) {
        if (bytes >= MIN_MEASURED_BYTES) {
            nanosPerByte = Resource.smooth(nanosPerByte, (double) Math.max(1, nanos) / (double) bytes);
        }
    }

    double serviceNanos(long bytes) {
        return nanosPerByte * (double) bytes;
    }

    /** When the last of the waiting jobs would be done, if the CPU had to do them all. */
    double finishNanos(Job first, long waitingBytes) {
        return serviceNanos(first.bytes)
                + (admits() ? 0 : serviceNanos(runningBytes + waitingBytes - first.bytes) / cores);
    }

    double maxBytesPerNano() {
        return cores / nanosPerByte;
    }
}
