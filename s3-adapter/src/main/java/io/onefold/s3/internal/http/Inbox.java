package io.onefold.s3.internal.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelConfig;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayDeque;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** What a client has sent and its connection's thread has not taken yet. While this is full, the socket is not read. */
final class Inbox {
    /** The room for a client whose body nobody has asked for, and who may be a stranger. */
    private static final int NARROW_BYTES = 32 << 10;

    private static final int WIDE_BYTES = 512 << 10;
    private static final int MAX_PIPELINED_REQUESTS = 128;

    /** A smaller piece is copied, or many of them would each keep a large read buffer alive. */
    private static final int MIN_SHARED_PIECE_BYTES = 16 << 10;

    /** What a request's head counts for, so that pipelined requests fill the room too. */
    private static final int HEAD_BYTES = 8 << 10;

    private static final Object END_OF_BODY = new Object();

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition arrived = lock.newCondition();
    private final ChannelConfig config;
    private final Patience patience;

    /** Each request's head, then its body's pieces, then END_OF_BODY. */
    private final ArrayDeque<Object> queue = new ArrayDeque<>();

    private int queuedBytes;
    private int queuedRequests;
    private int roomBytes = NARROW_BYTES;
    private ClientException.@Nullable Fault ending;
    private boolean stopping;

    Inbox(ChannelConfig config, Patience patience) {
        this.config = config;
        this.patience = patience;
    }

    /** Takes over a decoded message. The reader is not woken until {@link #wake}, once for a whole socket read. */
    void add(Object message) {
        lock.lock();
        try {
            if (ending == null && message instanceof HttpRequest request) {
                addHead(request);
            }
            if (ending == null && message instanceof HttpContent content) {
                addContent(content);
            }
            if (ending == null && queuedBytes >= roomBytes) {
                config.setAutoRead(false);
            }
        } finally {
            lock.unlock();
            ReferenceCountUtil.release(message);
        }
    }

    private void addHead(HttpRequest request) {
        if (queuedRequests == MAX_PIPELINED_REQUESTS) {
            // The queued ones are answered before the connection closes, and HTTP has the client send the rest again.
            end(ClientException.Fault.CLOSED);
            return;
        }
        queue.add(request);
        queuedRequests++;
        queuedBytes += HEAD_BYTES;
    }

    private void addContent(HttpContent content) {
        if (content.decoderResult().isFailure()) {
            end(ClientException.Fault.BROKE_FRAMING);
            return;
        }
        ByteBuf piece = content.content();
        int length = piece.readableBytes();
        if (length >= MIN_SHARED_PIECE_BYTES) {
            queue.add(piece.retain());
        } else if (queue.peekLast() instanceof ByteBuf last && last.readableBytes() < MIN_SHARED_PIECE_BYTES) {
            last.writeBytes(piece);
        } else if (length > 0) {
            queue.add(Unpooled.buffer(length).writeBytes(piece));
        }
        queuedBytes += length;
        if (content instanceof LastHttpContent) {
            queue.add(END_OF_BODY);
        }
    }

    void wake() {
        lock.lock();
        try {
            arrived.signal();
        } finally {
            lock.unlock();
        }
    }

    /** Accepts nothing more. What is queued can still be taken. */
    void end(ClientException.Fault fault) {
        lock.lock();
        try {
            if (ending == null) {
                ending = fault;
            }
            arrived.signal();
        } finally {
            lock.unlock();
        }
    }

    /** From now on, does not wait for another request. */
    void stop() {
        lock.lock();
        try {
            stopping = true;
            arrived.signal();
        } finally {
            lock.unlock();
        }
    }

    /** Drops what is queued, and reads and drops whatever else comes. */
    void discard() {
        lock.lock();
        try {
            end(ClientException.Fault.CLOSED);
            for (Object item = queue.poll(); item != null; item = queue.poll()) {
                if (item instanceof ByteBuf piece) {
                    piece.release();
                }
            }
            config.setAutoRead(true);
        } finally {
            lock.unlock();
        }
    }

    /** Waits for the next request, or returns null if none will come. The last one's body must have been taken. */
    @Nullable
    HttpRequest takeRequest() {
        lock.lock();
        try {
            roomBytes = NARROW_BYTES;
            while (queue.isEmpty() && ending == null && !stopping) {
                patience.await(arrived);
            }
            HttpRequest request = (HttpRequest) queue.poll();
            if (request != null) {
                queuedRequests--;
                freed(HEAD_BYTES);
            }
            return request;
        } finally {
            lock.unlock();
        }
    }

    /** Waits for the body's next piece, which the caller releases, or returns null at its end. */
    @Nullable
    ByteBuf takePiece() throws ClientException {
        lock.lock();
        try {
            while (queue.isEmpty()) {
                if (ending != null) {
                    throw new ClientException(ending);
                }
                patience.await(arrived);
            }
            if (!(queue.remove() instanceof ByteBuf piece)) {
                return null;
            }
            roomBytes = WIDE_BYTES;
            freed(piece.readableBytes());
            return piece;
        } finally {
            lock.unlock();
        }
    }

    private void freed(int bytes) {
        queuedBytes -= bytes;
        if (queuedBytes <= roomBytes / 2 && !config.isAutoRead()) {
            config.setAutoRead(true);
        }
    }
}
