package io.onefold.core.internal.schedule;

import java.util.Comparator;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Chooses where a job should run, from what the scheduler knows at that moment. */
final class Placement {
    /** A stream has several buffers under way, so each may take this many times its time on the CPU and stall nothing. */
    private static final int PATIENCE = 16;

    private final List<Resource> resources;
    private final LocalCpu cpu;
    private final BatchTuner tuner;
    private final RandomGenerator random;

    Placement(List<Resource> resources, LocalCpu cpu, BatchTuner tuner, RandomGenerator random) {
        this.resources = resources;
        this.cpu = cpu;
        this.tuner = tuner;
        this.random = random;
    }

    /** How much longer a job may take on a device: what its stream can bear, or what the CPU would need anyway. */
    double allowedNanos(Job job, long waitingBytes, long now) {
        double patience =
                job.isForNeighbour ? 0 : PATIENCE * cpu.serviceNanos(job.bytes) - (double) (now - job.arrivedNanos);
        return Math.max(patience, cpu.finishNanos(job, waitingBytes));
    }

    /** The local GPUs, then others, then the local CPU, for which it returns null, and then other CPUs. */
    @Nullable
    Resource choose(Job job, double allowedNanos, boolean mayLeave, long now) {
        if (tuner.wantsCpuAlone() && !job.isForNeighbour) {
            return null;
        }
        Resource best = null;
        int ties = 0;
        for (Resource next : resources) {
            if ((mayLeave || next.isLocal())
                    && (next.isGpu() || !cpu.admits())
                    && next.room(now) > 0
                    && next.finishNanos(job.bytes) <= allowedNanos) {
                int order = best == null ? -1 : compare(next, best, now);
                ties = order < 0 ? 1 : ties + (order == 0 ? 1 : 0);
                if (order < 0 || (order == 0 && random.nextInt(ties) == 0)) {
                    best = next;
                }
            }
        }
        return best;
    }

    /** One that can start at once goes before one where the batch would wait. */
    private static int compare(Resource one, Resource other, long now) {
        return Comparator.comparing(Resource::isFull)
                .thenComparingInt(Placement::rank)
                .thenComparingInt(resource -> -resource.room(now))
                .compare(one, other);
    }

    private static int rank(Resource resource) {
        return switch (resource.device.kind()) {
            case LOCAL_GPU -> 0;
            case REMOTE_GPU -> 1;
            case REMOTE_CPU -> 2;
        };
    }

    boolean usesDevices() {
        return !tuner.wantsCpuAlone() && hasTrustedDevice();
    }

    private boolean hasTrustedDevice() {
        for (Resource resource : resources) {
            if (resource.isTrusted()) {
                return true;
            }
        }
        return false;
    }

    Reason whyOnCpu(Job job, long now) {
        if (!hasTrustedDevice()) {
            return Reason.NO_DEVICE;
        }
        if (tuner.wantsCpuAlone()) {
            return Reason.FASTER_OVERALL;
        }
        double allowed = allowedNanos(job, job.bytes, now);
        return resources.stream()
                        .anyMatch(gpu -> gpu.isGpu() && gpu.isTrusted() && gpu.finishNanos(job.bytes) <= allowed)
                ? Reason.DEVICES_BUSY
                : Reason.SOONER;
    }
}
