package io.onefold.core.internal.schedule;

import io.onefold.core.spi.FingerprintDevice;
import io.onefold.core.spi.FingerprintDevice.Answer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.random.RandomGenerator;

/**
 * Places jobs on the local CPU and on devices. A job is bound to a resource only when that has room for it, so none sits
 * behind a slow one while another idles. It is safe for many threads, and no method blocks.
 */
public final class Scheduler {
    private static final long MAX_GATHER_NANOS = Duration.ofMillis(2).toNanos();

    /** Smaller jobs than this come from lone writes, which give no cause to probe a device or to tune. */
    private static final int BULK_BYTES = 256 << 10;

    /** Neighbours decide on stale reports. What they send beyond this, or what waits longer, is sent back. */
    static final long OVERFLOW_BYTES = 2 * BatchTuner.MAX_BYTES;

    private static final long MAX_OVERFLOW_NANOS = Duration.ofMillis(100).toNanos();

    public record Parts(int cores, Digester digester, Time time, RandomGenerator random, Ledger ledger) {}

    private final ReentrantLock lock = new ReentrantLock();
    private final List<Resource> resources = new ArrayList<>();
    private final BatchTuner tuner = new BatchTuner();
    private final Parts parts;
    private final LocalCpu cpu;
    private final Placement placement;
    private final Runner runner;

    // In the order in which they are served. Only the second may leave this node.
    private final JobQueue again = new JobQueue();
    private final JobQueue own = new JobQueue();
    private final JobQueue overflow = new JobQueue();

    private int ownUnfinished;
    private boolean wakes;

    public Scheduler(Parts parts) {
        this.parts = parts;
        cpu = new LocalCpu(parts.cores);
        placement = new Placement(resources, cpu, tuner, parts.random);
        runner = new Runner(parts, cpu, new Runner.Owner() {
            @Override
            public void update(Runnable change) {
                Scheduler.this.update(change);
            }

            @Override
            public void done(Job job, Answer answer) {
                if (!job.isForNeighbour && job.bytes >= BULK_BYTES) {
                    tuner.count(job.bytes, parts.time.nanos(), cpu.maxBytesPerNano());
                }
                ownUnfinished -= job.isForNeighbour ? 0 : 1;
                job.result.complete(answer);
            }

            @Override
            public void failed(Job job, Throwable cause) {
                ownUnfinished -= job.isForNeighbour ? 0 : 1;
                job.result.completeExceptionally(cause);
            }

            @Override
            public void redo(Job job) {
                (job.isForNeighbour ? overflow : again).add(job);
            }

            @Override
            public void putBack(Job job) {
                (job.isForNeighbour ? overflow : own).addFirst(job);
            }
        });
    }

    /** It gets work once it has passed a probe. */
    public void add(FingerprintDevice device) {
        update(() -> {
            resources.add(new Resource(device, parts.time.nanos()));
            runner.probe(resources.getLast());
            tuner.expectChange();
        });
    }

    /** Its work is done again elsewhere. */
    public void remove(FingerprintDevice device) {
        update(() -> {
            resources.stream()
                    .filter(resource -> resource.device.equals(device))
                    .forEach(runner::recall);
            resources.removeIf(resource -> resource.device.equals(device));
        });
    }

    public void submit(Job job) {
        update(() -> {
            long now = parts.time.nanos();
            job.arrivedNanos = now;
            ownUnfinished++;
            for (Resource resource : resources) {
                if (job.bytes >= BULK_BYTES && resource.needsProbe(now)) {
                    runner.probe(resource);
                }
            }
            // It passes those that wait for their batch to fill.
            if (cpu.admits() && placement.choose(job, placement.allowedNanos(job, job.bytes, now), true, now) == null) {
                runner.runOnCpu(job, placement.whyOnCpu(job, now));
            } else {
                job.mayGoToADevice = placement.usesDevices();
                own.add(job);
            }
        });
    }

    /** Takes a neighbour's batch, which stays on this node, or fails it with {@link RejectedExecutionException}. */
    public void serve(Job job) {
        List<Job> pieces = Pieces.of(job);
        update(() -> {
            if (overflow.bytes() + job.bytes > OVERFLOW_BYTES) {
                refuse(job);
                return;
            }
            for (Job piece : pieces) {
                piece.arrivedNanos = parts.time.nanos();
                piece.isForNeighbour = true;
                overflow.add(piece);
            }
        });
    }

    /** The share of this node's CPU and GPUs that its own work leaves free, for a report to its neighbours. */
    public double freeShare() {
        lock.lock();
        try {
            return Math.max(0, 1 - (double) ownUnfinished / concurrentBatches());
        } finally {
            lock.unlock();
        }
    }

    /** How many batches this node's cores and GPUs work on at once, for the same report. */
    public int concurrentBatches() {
        lock.lock();
        try {
            return cpu.cores
                    + resources.stream()
                            .filter(Resource::isLocal)
                            .mapToInt(gpu -> gpu.device.concurrentBatches())
                            .sum();
        } finally {
            lock.unlock();
        }
    }

    private void update(Runnable change) {
        lock.lock();
        try {
            change.run();
            long now = parts.time.nanos();
            for (Job old = overflow.peek();
                    old != null && now - old.arrivedNanos > MAX_OVERFLOW_NANOS;
                    old = overflow.peek()) {
                refuse(overflow.remove());
            }
            drain(again, now);
            drain(own, now);
            if (again.isEmpty() && own.isEmpty()) {
                drain(overflow, now);
            }
        } finally {
            lock.unlock();
        }
    }

    private void drain(JobQueue queue, long now) {
        boolean isOwn = queue.equals(own);
        for (Job first = queue.peek(); first != null; first = queue.peek()) {
            double allowed = placement.allowedNanos(first, queue.bytes(), now);
            Resource chosen = placement.choose(first, allowed, isOwn, now);
            if (chosen == null) {
                if (!cpu.admits()) {
                    return;
                }
                runner.runOnCpu(queue.remove(), isOwn ? placement.whyOnCpu(first, now) : whyQueued(queue));
                continue;
            }
            long batchBytes = Math.min(tuner.batchBytes(), chosen.bytesWithin(allowed));
            long gatherNanos = Math.min(
                    first.arrivedNanos + MAX_GATHER_NANOS - now, (long) (allowed - chosen.finishNanos(batchBytes)));
            if (isOwn && queue.bytes() < batchBytes && gatherNanos > 0) {
                wakeAfter(gatherNanos);
                return;
            }
            Reason reason = chosen.isGpu() ? Reason.PREFERRED : Reason.OVERFLOW;
            runner.send(chosen, new Batch(queue.removeUpTo(batchBytes)), isOwn ? reason : whyQueued(queue));
        }
    }

    private Reason whyQueued(JobQueue queue) {
        return queue.equals(again) ? Reason.REDONE : Reason.NEIGHBOUR;
    }

    private void wakeAfter(long nanos) {
        if (!wakes) {
            wakes = true;
            parts.time.after(nanos, () -> update(() -> wakes = false));
        }
    }

    private static void refuse(Job job) {
        job.result.completeExceptionally(new RejectedExecutionException("this node is busy"));
    }
}
