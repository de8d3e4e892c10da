package io.onefold.core.internal.blob;

import io.onefold.core.Address;
import io.onefold.core.Blob;
import io.onefold.core.BlobOutput;
import io.onefold.core.Chunking;
import io.onefold.core.internal.block.WriteSet;
import io.onefold.core.internal.cut.Cutter;
import io.onefold.core.internal.cut.Piece;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.work.Task;
import io.onefold.core.internal.work.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A stream's way into the store. The caller's thread fills and cuts buffers, the store's threads plan them, and the
 * caller's thread applies the plans in order. With no shared buffer to spare, it does all three in a small one of its own.
 */
public final class BlobWriter extends BlobOutput {
    private static final int FIRST_BUFFER_BYTES = 8 << 10;
    private static final int MAX_BATCHES_IN_FLIGHT = Workers.CORES + 2;

    private record InFlight(
            Task<Batch> batch,
            CompletableFuture<?> observed,
            @Nullable CompletableFuture<StreamMd5.Prefix> digested,
            Bytes buffer,
            boolean borrowed) {
        boolean isDone() {
            return batch.isDone() && observed.isDone() && (digested == null || digested.isDone());
        }
    }

    private final BlobTools tools;
    private final WriteSet writes;
    private final Cutter cutter;
    private final TreeBuilder tree;
    private final Observers observers = new Observers();
    private final Deque<InFlight> inFlight = new ArrayDeque<>();
    private final Consumer<BlobOutput> onClose;
    private ObjLongConsumer<Address> beforeWholeBlock = (address, offset) -> {};
    private @Nullable StreamMd5 md5;
    private byte[] buffer = new byte[0];
    private boolean borrowed;
    private int filled;

    /** How much at the start of the buffer came from the one before, and has been observed there. */
    private int carried;

    private boolean open = true;
    private boolean finished;

    public BlobWriter(BlobTools tools, WriteSet writes, Consumer<BlobOutput> onClose) {
        this.tools = tools;
        this.writes = writes;
        this.onClose = onClose;
        cutter = new Cutter(tools.chunking(), tools.scanner());
        tree = new TreeBuilder(tools.planner(), writes);
    }

    /** Enough that a full buffer always yields a cut. */
    static int minBufferBytes(Chunking chunking) {
        return Math.max(256 << 10, 2 * Cutter.lookaheadBytes(chunking));
    }

    @Override
    public void observe(Consumer<ByteBuffer> observer) {
        requireUnwritten();
        observers.add(observer);
    }

    @Override
    public Supplier<byte[]> computeMd5() {
        requireUnwritten();
        StreamMd5 digest = md5 != null ? md5 : new StreamMd5(tools.knownPrefixes());
        md5 = digest;
        return () -> {
            if (!finished) {
                throw new IllegalStateException("the blob has not been finished");
            }
            return digest.digest();
        };
    }

    private void requireUnwritten() {
        if (buffer.length > 0) {
            throw new IllegalStateException("digests and observers must be added before the first write");
        }
    }

    /** Tells {@code listener} of each block that is about to be stored whole, and of its offset in the stream. */
    public void beforeWholeBlock(ObjLongConsumer<Address> listener) {
        beforeWholeBlock = listener;
    }

    @Override
    public void write(int value) throws IOException {
        makeRoom(1);
        buffer[filled++] = (byte) value;
    }

    @Override
    public void write(byte[] source, int offset, int length) throws IOException {
        write(ByteBuffer.wrap(source, offset, length));
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        int total = source.remaining();
        while (source.hasRemaining()) {
            makeRoom(source.remaining());
            int count = Math.min(source.remaining(), buffer.length - filled);
            source.get(buffer, filled, count);
            filled += count;
        }
        return total;
    }

    @Override
    public long transferFrom(InputStream source) throws IOException {
        for (long total = 0; ; ) {
            makeRoom(1);
            int count = source.read(buffer, filled, Math.min(buffer.length - filled, 256 << 10));
            if (count < 0) {
                return total;
            }
            filled += count;
            total += count;
        }
    }

    private void makeRoom(int wanted) throws IOException {
        requireOpen();
        if (filled < buffer.length) {
            return;
        }
        int ownBytes = minBufferBytes(tools.chunking());
        if (buffer.length < ownBytes) {
            buffer = Arrays.copyOf(
                    buffer, Math.clamp(Math.max(4L * filled, (long) filled + wanted), FIRST_BUFFER_BYTES, ownBytes));
            return;
        }
        try {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("the write was interrupted");
            }
            dispatch();
        } catch (IOException | RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    private void dispatch() throws IOException {
        applyBatches(MAX_BATCHES_IN_FLIGHT - 1);
        byte[] next = tools.writeBuffers().tryTake();
        while (next == null && !inFlight.isEmpty()) {
            applyBatches(inFlight.size() - 1);
            next = tools.writeBuffers().tryTake();
        }
        byte[] full = buffer;
        int cut = next == null ? processHere(false) : processOnWorkers(next);
        carried = filled - cut;
        System.arraycopy(full, cut, buffer, 0, carried);
        filled = carried;
    }

    private int processOnWorkers(byte[] next) {
        List<Piece> pieces = new ArrayList<>();
        CompletableFuture<?> observed = observers.show(fresh(), tools.workers());
        int cut = cutter.cut(buffer, filled, false, pieces);
        Task<Batch> batch = tools.workers().submit(() -> Batch.plan(pieces, tools.planner()));
        inFlight.add(new InFlight(
                batch, observed, digest(batch.result(), cut, tools.workers()), Bytes.of(buffer), borrowed));
        buffer = next;
        borrowed = true;
        return cut;
    }

    private int processHere(boolean last) throws IOException {
        List<Piece> pieces = new ArrayList<>();
        Executor beside = borrowed ? tools.workers() : Runnable::run;
        CompletableFuture<?> observed = observers.show(fresh(), beside);
        int cut = cutter.cut(buffer, filled, last, pieces);
        Task<Batch> batch = new Task<>(() -> Batch.plan(pieces, tools.planner()));
        InFlight own = new InFlight(batch, observed, digest(batch.result(), cut, beside), Bytes.of(buffer), false);
        batch.run();
        applyBatches(0);
        apply(own);
        return cut;
    }

    private @Nullable CompletableFuture<StreamMd5.Prefix> digest(
            CompletableFuture<Batch> batch, int cut, Executor executor) {
        return md5 == null ? null : md5.add(batch, new Bytes(buffer, 0, cut), executor);
    }

    private Bytes fresh() {
        tools.blocks().traffic().givenBytes().add(filled - carried);
        return new Bytes(buffer, carried, filled - carried);
    }

    private void applyBatches(int maxLeft) throws IOException {
        while (!inFlight.isEmpty()
                && (inFlight.size() > maxLeft || inFlight.getFirst().isDone())) {
            apply(inFlight.getFirst());
            giveBack(inFlight.removeFirst());
        }
    }

    private void apply(InFlight oldest) throws IOException {
        oldest.batch().join().apply(writes, tree, beforeWholeBlock);
        Task.await(oldest.observed());
        if (md5 != null && oldest.digested() != null) {
            md5.confirm(Task.await(oldest.digested()));
        }
    }

    @Override
    public Blob finish() throws IOException {
        requireOpen();
        try {
            // Even a blob that needs no block takes room, in the metadata that will hold it.
            writes.requireRoomForData();
            processHere(true);
            Blob blob = tree.finish();
            finished = true;
            return blob;
        } finally {
            close();
        }
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    private void requireOpen() throws ClosedChannelException {
        if (!open) {
            throw new ClosedChannelException();
        }
    }

    /** Work still under way may go on reading the buffers. It changes nothing, and nobody will use its results. */
    @Override
    public void close() {
        if (open) {
            open = false;
            inFlight.forEach(this::giveBack);
            inFlight.clear();
            if (borrowed) {
                tools.writeBuffers().giveBack(buffer);
            }
            onClose.accept(this);
        }
    }

    private void giveBack(InFlight done) {
        if (done.borrowed()) {
            tools.writeBuffers().giveBack(done.buffer().array());
        }
    }
}
