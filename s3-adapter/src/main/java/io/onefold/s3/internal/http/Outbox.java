package io.onefold.s3.internal.http;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelPromise;
import io.netty.util.ReferenceCountUtil;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** Writes to a client, and holds the writer back while the socket has not taken what it wrote before. */
final class Outbox {
    private static final int MAX_PENDING_WRITES = 3;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition written = lock.newCondition();
    private final ChannelFutureListener onWritten = this::written;
    private final Channel channel;
    private final Patience patience;
    private int pendingWrites;
    private boolean failed;

    Outbox(Channel channel, Patience patience) {
        this.channel = channel;
        this.patience = patience;
    }

    ByteBuf allocate(int sizeBytes) {
        return channel.alloc().directBuffer(sizeBytes, sizeBytes);
    }

    /** Takes over {@code message} and sends it. */
    void write(Object message) throws ClientException {
        lock.lock();
        try {
            awaitAtMost(MAX_PENDING_WRITES - 1);
            pendingWrites++;
        } catch (ClientException e) {
            ReferenceCountUtil.release(message);
            throw e;
        } finally {
            lock.unlock();
        }
        // Added first, since a listener that is added late runs through the event loop's queue.
        ChannelPromise promise = channel.newPromise().addListener(onWritten);
        ChannelFuture unused = channel.writeAndFlush(message, promise);
    }

    /** Waits until the socket has taken everything. */
    void drain() throws ClientException {
        lock.lock();
        try {
            awaitAtMost(0);
        } finally {
            lock.unlock();
        }
    }

    /** Whether the socket has yet to take something. */
    boolean isBehind() {
        lock.lock();
        try {
            return pendingWrites > 0;
        } finally {
            lock.unlock();
        }
    }

    /** Fails the writer, now or at its next call. */
    void fail() {
        lock.lock();
        try {
            failed = true;
            written.signal();
        } finally {
            lock.unlock();
        }
    }

    private void awaitAtMost(int writes) throws ClientException {
        while (pendingWrites > writes && !failed) {
            patience.await(written);
        }
        if (failed) {
            throw new ClientException(ClientException.Fault.CLOSED);
        }
    }

    private void written(ChannelFuture write) {
        lock.lock();
        try {
            pendingWrites--;
            failed |= !write.isSuccess();
            patience.renew();
            written.signal();
        } finally {
            lock.unlock();
        }
    }
}
