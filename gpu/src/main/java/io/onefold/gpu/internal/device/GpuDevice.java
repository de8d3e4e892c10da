package io.onefold.gpu.internal.device;

import io.onefold.core.spi.FingerprintDevice;
import io.onefold.gpu.internal.device.Backlog.Rest;
import io.onefold.gpu.internal.driver.Driver;
import io.onefold.gpu.internal.driver.DriverException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One GPU. Each of its streams has a thread, which fills a pinned buffer, queues the copies and the kernel, and sleeps until
 * they are done. So one stream's copies overlap the others' kernels, and several cores feed the bus.
 */
public final class GpuDevice implements FingerprintDevice {
    /**
     * What a device may use.
     *
     * @param largestBufferBytes a batch that needs more is split
     * @param closePatience how long closing waits for streams that hang
     */
    public record Limits(int streams, int largestBufferBytes, Duration closePatience) {
        /** CUDA has eight hardware queues by default. A buffer takes 64 MiB of chunks with their table and alignment. */
        public static final Limits DEFAULT = new Limits(8, 72 << 20, Duration.ofSeconds(2));

        public Limits withStreams(int count) {
            return new Limits(count, largestBufferBytes, closePatience);
        }
    }

    static final int BATCHES_PER_STREAM = 8;

    private final String name;
    private final Driver.Context context;
    private final Limits limits;
    private final BufferPool pool;
    private final Backlog backlog;
    private final AtomicInteger runningThreads;
    private final CountDownLatch released = new CountDownLatch(1);

    private GpuDevice(String name, Driver.Context context, Limits limits) {
        this.name = name;
        this.context = context;
        this.limits = limits;
        this.pool = new BufferPool(context, limits.largestBufferBytes(), System::nanoTime);
        this.backlog = new Backlog(limits.streams() * BATCHES_PER_STREAM);
        this.runningThreads = new AtomicInteger(limits.streams());
    }

    public static GpuDevice open(Driver driver, int ordinal, Limits limits) throws DriverException {
        Driver.Context context = driver.open(ordinal);
        List<Driver.Stream> streams = new ArrayList<>();
        try {
            while (streams.size() < limits.streams()) {
                streams.add(context.newStream());
            }
        } catch (DriverException e) {
            context.close();
            throw e;
        }
        GpuDevice device = new GpuDevice(Gpus.name(ordinal), context, limits);
        Thread.Builder threads = Thread.ofPlatform().daemon().name("onefold-" + device.name + "-", 0);
        streams.forEach(stream -> threads.start(() -> device.serve(stream)));
        return device;
    }

    @Override
    public String name() {
        return name;
    }

    public String model() {
        return context.model();
    }

    @Override
    public Kind kind() {
        return Kind.LOCAL_GPU;
    }

    @Override
    public int concurrentBatches() {
        return limits.streams();
    }

    /** The prefix may also be empty, which lets the check run NIST's vectors. */
    @Override
    public CompletableFuture<Answer> fingerprint(byte[] prefix, List<ByteBuffer> chunks) {
        if (prefix.length != PREFIX_BYTES && prefix.length != 0) {
            throw new IllegalArgumentException("a prefix has " + PREFIX_BYTES + " bytes, not " + prefix.length);
        }
        if (chunks.isEmpty()) {
            return CompletableFuture.completedFuture(new Answer(new byte[0], Duration.ZERO));
        }
        Batch batch = new Batch(prefix, chunks);
        backlog.add(batch);
        return batch.result;
    }

    @Override
    public void close() {
        backlog.end(new IOException(name + " is closed"));
        try {
            boolean unused = released.await(limits.closePatience().toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void serve(Driver.Stream stream) {
        try {
            while (serveNext(stream)) {}
        } catch (DriverException | RuntimeException | Error e) {
            fail(e);
        } finally {
            // Closing the context unmaps the pinned memory, so no thread may be left that could still write to it.
            if (runningThreads.decrementAndGet() == 0) {
                context.close();
                released.countDown();
            }
        }
    }

    private boolean serveNext(Driver.Stream stream) throws DriverException {
        Rest rest = backlog.next();
        if (rest == null) {
            return false;
        }
        try {
            hashPart(rest.batch(), rest.first(), stream);
        } catch (RejectedExecutionException e) {
            rest.batch().result.completeExceptionally(e);
        }
        backlog.forgetIfDone(rest.batch());
        return true;
    }

    private void hashPart(Batch batch, int first, Driver.Stream stream) throws DriverException {
        if (batch.result.isDone()) {
            return;
        }
        List<ByteBuffer> chunks = batch.chunks.subList(first, batch.chunks.size());
        Driver.Buffer buffer = pool.take(Layout.bytesFor(chunks), Layout.bytesFor(chunks.subList(0, 1)));
        long startNanos = System.nanoTime();
        int count = Layout.countFitting(chunks, buffer.host().capacity());
        boolean hashed;
        try {
            if (count < chunks.size()) {
                backlog.putBack(new Rest(batch, first + count));
            }
            hashed = hashUnlessOutOfMemory(batch, first, count, buffer, stream);
        } catch (DriverException | RuntimeException | Error e) {
            // Work may still be pending on the buffer, so no answer may count from before another stream can take it.
            fail(e);
            throw e;
        } finally {
            pool.give(buffer);
        }
        if (!hashed) {
            throw new RejectedExecutionException(name + " is out of memory");
        }
        batch.finish(count, startNanos);
    }

    private boolean hashUnlessOutOfMemory(Batch batch, int first, int count, Driver.Buffer buffer, Driver.Stream stream)
            throws DriverException {
        Layout layout = new Layout(batch.chunks.subList(first, first + count));
        try {
            layout.send(batch.prefix, buffer, stream);
            layout.launch(buffer, stream);
            layout.receive(buffer, stream, batch.digests, first);
            return true;
        } catch (DriverException e) {
            if (!e.isOutOfMemory()) {
                throw e;
            }
            stream.await();
            pool.shrink();
            return false;
        }
    }

    /** After a fault in a kernel, CUDA fails every call until the process ends. So the device ends too. */
    private void fail(Throwable cause) {
        String reason = cause instanceof DriverException ? cause.getMessage() : cause.toString();
        backlog.end(new IOException(name + " has stopped: " + reason, cause));
    }
}
