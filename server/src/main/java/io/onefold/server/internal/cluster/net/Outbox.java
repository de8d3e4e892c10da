package io.onefold.server.internal.cluster.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.onefold.core.internal.format.Bytes;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Frames on their way into a channel. Large ones are encrypted straight from the sender's array, a slice at a time and only as
 * fast as the socket takes them. Small ones share a TLS record, and all that have gathered share a flush.
 */
final class Outbox {
    private static final int SLICE_BYTES = 256 << 10;
    private static final int SMALL_BYTES = 8 << 10;

    /** {@code left} runs once, when the frame is written or dropped. */
    private record Letter(Frame frame, BooleanSupplier obsolete, Runnable left) {}

    private final EventLoop loop;
    private final Traffic.Meter meter;
    private final Queue<Letter> queue = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private volatile boolean closed;

    private @Nullable Channel channel;
    private @Nullable Letter current;
    private @Nullable ByteBuf gathered;
    private int writtenBytes;
    private boolean wroteSinceTick;

    Outbox(EventLoop loop, Traffic.Meter meter) {
        this.loop = loop;
        this.meter = meter;
    }

    /** From any thread. The sender bounds the queue. */
    void send(Frame frame, BooleanSupplier obsolete, Runnable left) {
        queue.add(new Letter(frame, obsolete, left));
        if (closed) {
            dropQueued();
        } else {
            wake();
        }
    }

    void open(Channel channel) {
        this.channel = channel;
        wake();
    }

    void tick() {
        if (!wroteSinceTick && current == null && queue.isEmpty()) {
            send(new Frame(Frame.HEARTBEAT, 0, Bytes.EMPTY), () -> false, () -> {});
        }
        wroteSinceTick = false;
    }

    void wake() {
        if (scheduled.compareAndSet(false, true)) {
            Loops.run(loop, this::write);
        }
    }

    void close() {
        closed = true;
        if (current != null) {
            current.left().run();
            current = null;
        }
        dropQueued();
    }

    private void dropQueued() {
        for (Letter letter = queue.poll(); letter != null; letter = queue.poll()) {
            letter.left().run();
        }
    }

    private void write() {
        scheduled.set(false);
        Channel out = channel;
        if (out == null || closed) {
            return;
        }
        while (out.isWritable()) {
            Letter letter = current != null ? current : begin(out);
            if (letter == null) {
                break;
            }
            Bytes payload = letter.frame().payload();
            int count = Math.min(SLICE_BYTES, payload.length() - writtenBytes);
            if (count > SMALL_BYTES) {
                putGathered(out);
                put(out, Unpooled.wrappedBuffer(payload.array(), payload.offset() + writtenBytes, count));
            } else {
                gather(out, count).writeBytes(payload.array(), payload.offset() + writtenBytes, count);
            }
            writtenBytes += count;
            if (writtenBytes == payload.length()) {
                current = null;
                letter.left().run();
            }
            wroteSinceTick = true;
        }
        putGathered(out);
        out.flush();
    }

    private ByteBuf gather(Channel out, int count) {
        if (gathered != null && gathered.readableBytes() + count > 2 * SMALL_BYTES) {
            putGathered(out);
        }
        if (gathered == null) {
            gathered = out.alloc().heapBuffer();
        }
        return gathered;
    }

    private void putGathered(Channel out) {
        ByteBuf bytes = gathered;
        gathered = null;
        if (bytes != null) {
            put(out, bytes);
        }
    }

    private @Nullable Letter begin(Channel out) {
        Letter letter = queue.poll();
        while (letter != null && letter.obsolete().getAsBoolean()) {
            letter.left().run();
            letter = queue.poll();
        }
        if (letter != null) {
            Frame frame = letter.frame();
            current = letter;
            writtenBytes = 0;
            if (frame.kind() != Frame.HEARTBEAT) {
                meter.add(frame.payload().length());
            }
            gather(out, Frame.HEADER_BYTES)
                    .writeInt(frame.payload().length())
                    .writeByte(frame.kind())
                    .writeLong(frame.id());
        }
        return letter;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure goes to the pipeline.
    private static void put(Channel out, ByteBuf bytes) {
        out.write(bytes, out.voidPromise());
    }
}
