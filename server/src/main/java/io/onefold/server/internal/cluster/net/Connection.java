package io.onefold.server.internal.cluster.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What both ends do after the handshake: cut the stream into frames, send heartbeats and notice silence. */
abstract class Connection extends ChannelInboundHandlerAdapter {
    final Channel channel;
    final Outbox outbox;

    private final Traffic.Meter meter;
    private final Duration tick;
    private final int maxSilentTicks;
    /** What one read brought beyond a frame that must wait. */
    private final Queue<ByteBuf> unread = new ArrayDeque<>();

    private final ByteBuffer header = ByteBuffer.allocate(Frame.HEADER_BYTES);
    private @Nullable ByteBuffer payload;
    private int silentTicks;

    Connection(Channel channel, Outbox outbox, Traffic.Meter meter, Duration tick, int maxSilentTicks) {
        this.channel = channel;
        this.outbox = outbox;
        this.meter = meter;
        this.tick = tick;
        this.maxSilentTicks = maxSilentTicks;
    }

    /** Whether a frame may be read now. If not, reading stops until {@link #resume}, which asks again. */
    abstract boolean admit(byte kind, int length) throws IOException;

    abstract void received(Frame frame);

    /** Returns whether the other end could have been heard. */
    abstract boolean ticked();

    /** Closes the channel. */
    abstract void fail(Throwable cause);

    @Override
    public final void handlerAdded(ChannelHandlerContext context) {
        Future<?> ticker = channel.eventLoop()
                .scheduleWithFixedDelay(this::tick, tick.toNanos(), tick.toNanos(), TimeUnit.NANOSECONDS);
        Loops.whenClosed(channel, () -> {
            ticker.cancel(false);
            outbox.close();
        });
        outbox.open(channel);
    }

    @Override
    public final void handlerRemoved(ChannelHandlerContext context) {
        unread.forEach(ByteBuf::release);
        unread.clear();
    }

    @Override
    public final void channelRead(ChannelHandlerContext context, Object message) {
        silentTicks = 0;
        unread.add((ByteBuf) message);
        resume();
    }

    @Override
    public final void channelWritabilityChanged(ChannelHandlerContext context) {
        if (channel.isWritable()) {
            silentTicks = 0;
            outbox.wake();
        }
    }

    @Override
    public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail(cause);
    }

    final void resume() {
        try {
            if (channel.isActive()) {
                channel.config().setAutoRead(readFrames());
            }
        } catch (IOException e) {
            fail(e);
        }
    }

    /** Returns whether more input is wanted. */
    private boolean readFrames() throws IOException {
        while (fill(header)) {
            int length = header.getInt(0);
            byte kind = header.get(Integer.BYTES);
            if (length < 0 || length > (kind == Frame.HEARTBEAT ? 0 : Network.MAX_MESSAGE_BYTES)) {
                throw new IOException("it sent a frame of " + Integer.toUnsignedString(length) + " bytes");
            }
            if (kind != Frame.HEARTBEAT) {
                if (payload == null && !admit(kind, length)) {
                    return false;
                }
                ByteBuffer body = payload != null ? payload : ByteBuffer.allocate(length);
                payload = body;
                if (!fill(body)) {
                    return true;
                }
                payload = null;
                meter.add(length);
                received(new Frame(kind, header.getLong(Integer.BYTES + 1), Bytes.of(body.array())));
            }
            header.clear();
        }
        return true;
    }

    private boolean fill(ByteBuffer target) {
        while (target.hasRemaining() && !unread.isEmpty()) {
            ByteBuf source = unread.element();
            int count = Math.min(target.remaining(), source.readableBytes());
            source.readBytes(target.array(), target.arrayOffset() + target.position(), count);
            target.position(target.position() + count);
            if (!source.isReadable()) {
                unread.remove().release();
            }
        }
        return !target.hasRemaining();
    }

    private void tick() {
        outbox.tick();
        if (ticked() && ++silentTicks > maxSilentTicks) {
            fail(new IOException("it has been silent for "
                    + tick.multipliedBy(maxSilentTicks).toMillis() + " ms"));
        }
    }
}
