package io.onefold.core.internal.schedule;

import io.onefold.core.spi.FingerprintDevice;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;

/** What is known of one device: its measured times, the batches that it has, and whether it is trusted. */
final class Resource {
    /** The paper's {@code max.allowedVO}, for each batch that the device works on at once. */
    private static final int MAX_ADMITTED = 4;

    /**
     * A batch may take this many probes' time. A longer one gains little, and keeps its writers' buffers from other devices.
     * A CPU has no cost for a launch to spread.
     */
    private static final double GPU_STRETCH = 8;

    private static final double CPU_STRETCH = 2.5;

    private static final long STALE_NANOS = Duration.ofMillis(250).toNanos();
    private static final long FIRST_PAUSE_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long MAX_PAUSE_NANOS = Duration.ofMinutes(10).toNanos();

    /** Why a device is set aside. */
    enum Fault {
        FAILED,
        HUNG,
        WRONG
    }

    final FingerprintDevice device;
    final Set<Batch> batches = new LinkedHashSet<>();
    private boolean trusted;
    private long restsUntilNanos;
    private long measuredAtNanos;
    private long pauseNanos = FIRST_PAUSE_NANOS;

    /** A probe's service time. A GPU takes that long however little it gets, since each chunk is hashed in sequence. */
    private double leastServiceNanos;

    private double serviceNanos;
    private double servedBytes;
    private double queueNanos;

    Resource(FingerprintDevice device, long nowNanos) {
        this.device = device;
        restsUntilNanos = nowNanos;
    }

    static double smooth(double average, double sample) {
        return average + (sample - average) / 4;
    }

    boolean isLocal() {
        return device.kind() == FingerprintDevice.Kind.LOCAL_GPU;
    }

    boolean isGpu() {
        return device.kind() != FingerprintDevice.Kind.REMOTE_CPU;
    }

    boolean isFull() {
        return unanswered() >= device.concurrentBatches();
    }

    /** One that waits only for its check leaves the device free. */
    private int unanswered() {
        int count = 0;
        for (Batch batch : batches) {
            count += batch.isAnswered ? 0 : 1;
        }
        return count;
    }

    boolean isTrusted() {
        return trusted;
    }

    /** Equations 1 and 2. The free share is the part of a batch's stay that is not spent waiting, or less if it reports so. */
    int room(long nowNanos) {
        if (!trusted || nowNanos - restsUntilNanos < 0) {
            return 0;
        }
        double free = Math.min(device.freeShare(), serviceNanos / (serviceNanos + queueNanos));
        return (int) Math.ceil(free * MAX_ADMITTED * device.concurrentBatches()) - unanswered();
    }

    double finishNanos(long bytes) {
        return queueNanos + Math.max(leastServiceNanos, serviceNanos * (double) bytes / servedBytes);
    }

    /** The most that it can be expected to finish in this time, and no more than makes its fixed cost small. */
    long bytesWithin(double nanos) {
        return (long) (servedBytes
                * Math.min(nanos - queueNanos, (isGpu() ? GPU_STRETCH : CPU_STRETCH) * leastServiceNanos)
                / serviceNanos);
    }

    /** A device that gets no work would otherwise keep its bad figures, or stay set aside, for ever. */
    boolean needsProbe(long nowNanos) {
        return batches.isEmpty()
                && nowNanos - restsUntilNanos >= 0
                && device.freeShare() > 0
                && (!trusted || nowNanos - measuredAtNanos > STALE_NANOS);
    }

    void measure(Batch batch, long service, long stayNanos, long nowNanos) {
        double served = Math.clamp(service, 1, Math.max(1, stayNanos));
        double waited = Math.max(0, (double) stayNanos - served);
        if (batch.jobs.isEmpty()) {
            leastServiceNanos = served;
            serviceNanos = served;
            servedBytes = (double) batch.bytes;
            queueNanos = waited;
        } else {
            leastServiceNanos = Math.min(leastServiceNanos, served);
            serviceNanos = smooth(serviceNanos, served);
            servedBytes = smooth(servedBytes, (double) Math.max(1, batch.bytes));
            queueNanos = smooth(queueNanos, waited);
        }
        measuredAtNanos = nowNanos;
        batch.isAnswered = true;
    }

    /** Only real work that went well shortens the next pause, since a faulty device may pass every probe. */
    void succeeded(Batch batch) {
        trusted = true;
        pauseNanos = batch.jobs.isEmpty() ? pauseNanos : Math.max(FIRST_PAUSE_NANOS, pauseNanos - FIRST_PAUSE_NANOS);
    }

    /** It counts as a long wait, so fewer batches are admitted from now on. */
    void refused(long nowNanos) {
        queueNanos = smooth(queueNanos, 2 * (serviceNanos + queueNanos));
        restsUntilNanos = nowNanos + (trusted ? Math.max((long) serviceNanos, 1_000_000) : STALE_NANOS);
    }

    /** Returns how long it will be left alone. */
    Duration setAside(Fault fault, long nowNanos) {
        long pause = fault == Fault.WRONG ? MAX_PAUSE_NANOS : pauseNanos;
        trusted = false;
        restsUntilNanos = nowNanos + pause;
        pauseNanos = Math.min(2 * pause, MAX_PAUSE_NANOS);
        return Duration.ofNanos(pause);
    }
}
