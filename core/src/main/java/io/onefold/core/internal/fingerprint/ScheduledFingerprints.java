package io.onefold.core.internal.fingerprint;

import io.onefold.core.Address;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.digest.Sha256;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.internal.schedule.Job;
import io.onefold.core.internal.schedule.Ledger;
import io.onefold.core.internal.schedule.Reason;
import io.onefold.core.internal.schedule.Scheduler;
import io.onefold.core.internal.schedule.Time;
import io.onefold.core.internal.work.Workers;
import io.onefold.core.spi.FingerprintDevice;
import io.onefold.core.spi.FingerprintDevice.Answer;
import io.onefold.core.spi.FingerprintProvider;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a store's data blocks to the {@link Scheduler}. Until there is a device, it only counts them and calls the CPU. */
public final class ScheduledFingerprints implements FingerprintBackend {
    private static final Logger LOG = LoggerFactory.getLogger(ScheduledFingerprints.class);

    /** Starting a GPU's driver takes longer than the CPU needs for this much, so a short command never pays for it. */
    private static final long BYTES_BEFORE_SEARCH = 64 << 20;

    private final CpuFingerprints cpu;
    private final byte[] dataPrefix;
    private final Ledger ledger;
    private final LongAdder withoutDevice;
    private final LongAdder metadata;
    private final AtomicLong bytesUntilSearch = new AtomicLong();
    private final List<FingerprintDevice> found = new ArrayList<>();
    private final List<FingerprintDevice> inUse = new ArrayList<>();

    // They end by themselves, so a timer that fires after the store has closed still finds one.
    private final Executor threads = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Thread.ofPlatform().daemon().name("onefold-schedule-", 0).factory());

    private volatile @Nullable Scheduler scheduler;
    private boolean closed;

    /** With null for the devices, it looks for some. */
    public ScheduledFingerprints(Keyring keys, @Nullable List<FingerprintDevice> devices, Ledger ledger) {
        this.ledger = ledger;
        cpu = new CpuFingerprints(keys);
        dataPrefix = cpu.dataPrefix();
        withoutDevice = ledger.onCpu(Reason.NO_DEVICE);
        metadata = ledger.onCpu(Reason.METADATA);
        if (devices == null) {
            bytesUntilSearch.set(BYTES_BEFORE_SEARCH);
        } else {
            devices.forEach(this::add);
        }
    }

    @Override
    public List<Address> fingerprint(List<PlainBlock> blocks) {
        long bytes = 0;

        for (PlainBlock block : blocks) {
            bytes += block.body().length();
        }
        boolean isData = CpuFingerprints.areData(blocks);
        countTowardsSearch(bytes);
        Scheduler current = scheduler;
        if (current != null && isData && !blocks.isEmpty()) {
            return schedule(current, blocks);
        }
        (isData ? withoutDevice : metadata).add(bytes);
        return cpu.fingerprint(blocks);
    }

    @Override
    public Address fingerprintOnCpu(PlainBlock block) {
        return cpu.fingerprintOnCpu(block);
    }

    /** Waits, ignoring interrupts as all planning does, and meanwhile does what the scheduler gives this thread to do. */
    private List<Address> schedule(Scheduler current, List<PlainBlock> blocks) {
        Queue<Runnable> chores = new ConcurrentLinkedQueue<>();
        Semaphore waiting = new Semaphore(0);
        Job job = new Job(dataPrefix, CpuFingerprints.bodies(blocks), (bytes, work) -> {
            chores.add(work);
            waiting.release();
        });
        CompletableFuture<?> signalled = job.result().whenComplete((answer, failure) -> waiting.release());
        current.submit(job);
        if (job.mayGoToADevice()) {
            Workers.whileIdle(waiting::acquireUninterruptibly);
        } else {
            waiting.acquireUninterruptibly();
        }
        for (Runnable chore = chores.poll(); chore != null; chore = chores.poll()) {
            chore.run();
            waiting.acquireUninterruptibly();
        }
        signalled.join();
        return CpuFingerprints.addresses(job.result().join().digests());
    }

    private void search() {
        try {
            for (FingerprintProvider provider : ServiceLoader.load(FingerprintProvider.class)) {
                try {
                    provider.open().forEach(this::adopt);
                } catch (IOException none) {
                    LOG.info("Fingerprinting on the CPU: {}", none.getMessage());
                }
            }
        } catch (RuntimeException | LinkageError | ServiceConfigurationError broken) {
            LOG.warn("Fingerprinting on the CPU, since the search for devices failed: {}", broken.toString());
        }
    }

    private synchronized void adopt(FingerprintDevice device) {
        if (closed) {
            device.close();
        } else {
            LOG.info("Fingerprinting on {} where that pays", device.name());
            found.add(device);
            add(device);
        }
    }

    /** Uses one more device, such as a neighbour. The caller closes it. */
    public synchronized void add(FingerprintDevice device) {
        if (!closed) {
            scheduler().add(device);
            inUse.add(device);
        }
    }

    /** Stops using a device. Its work is done again elsewhere. */
    public synchronized void remove(FingerprintDevice device) {
        if (inUse.remove(device)) {
            scheduler().remove(device);
        }
    }

    /** As {@link FingerprintDevice#fingerprint}, for a neighbour: on this node's CPU and GPUs, after its own work. */
    public CompletableFuture<Answer> serve(byte[] prefix, List<ByteBuffer> chunks) {
        if (prefix.length != FingerprintDevice.PREFIX_BYTES) {
            throw new IllegalArgumentException(
                    "a prefix has " + FingerprintDevice.PREFIX_BYTES + " bytes, not " + prefix.length);
        }
        Job job = new Job(prefix, chunks, (bytes, work) -> threads.execute(work));
        scheduler().serve(job);
        // What the caller attaches must not run under the scheduler's lock.
        return job.result().whenCompleteAsync((answer, failure) -> {}, threads);
    }

    /** What a neighbour's device for this node gives as its {@link FingerprintDevice#freeShare}. */
    public double freeShare() {
        return scheduler().freeShare();
    }

    /** What a neighbour's device for this node gives as its {@link FingerprintDevice#concurrentBatches}. */
    public int concurrentBatches() {
        return scheduler().concurrentBatches();
    }

    /** Whether a neighbour should take this node for a {@code REMOTE_GPU}. */
    public synchronized boolean hasGpu() {
        return inUse.stream().anyMatch(device -> device.kind() == FingerprintDevice.Kind.LOCAL_GPU);
    }

    /** Looks for GPUs now, in the background, unless that is done or ruled out. A node may serve others before it writes. */
    public void searchNow() {
        countTowardsSearch(BYTES_BEFORE_SEARCH);
    }

    private void countTowardsSearch(long bytes) {
        if (bytesUntilSearch.get() > 0) {
            long before = bytesUntilSearch.getAndAdd(-bytes);
            if (before > 0 && before <= bytes) {
                Thread.ofPlatform().daemon().name("onefold-device-search").start(this::search);
            }
        }
    }

    private synchronized Scheduler scheduler() {
        Scheduler current = scheduler;
        if (current == null) {
            current = new Scheduler(new Scheduler.Parts(
                    Workers.CORES, Sha256::ofEach, Time.real(threads), new SplittableRandom(), ledger));
            scheduler = current;
        }
        return current;
    }

    @Override
    public synchronized void close() {
        closed = true;
        List.copyOf(inUse).forEach(this::remove);
        found.forEach(FingerprintDevice::close);
        found.clear();
    }
}
