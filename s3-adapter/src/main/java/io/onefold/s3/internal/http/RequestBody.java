package io.onefold.s3.internal.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** One request's body. A client that is waiting for leave to send it gets that at the first read. */
final class RequestBody extends InputStream {
    /** A sender must deliver this much in each timeout, so that a trickle cannot hold a request open for ever. */
    private static final int PROGRESS_BYTES = 4 << 10;

    /** An unwanted body up to this size is read and dropped, to keep the connection. */
    private static final int MAX_SKIPPED_BYTES = 64 << 10;

    private final Inbox inbox;
    private final Outbox outbox;
    private final Patience patience;
    private final long declaredBytes;
    private boolean owesContinue;
    private ByteBuf piece = Unpooled.EMPTY_BUFFER;
    private long takenBytes;
    private long takenAtRenewal;
    private boolean ended;
    private boolean broken;

    RequestBody(HttpRequest request, Inbox inbox, Outbox outbox, Patience patience) {
        this.inbox = inbox;
        this.outbox = outbox;
        this.patience = patience;
        this.declaredBytes = HttpUtil.isTransferEncodingChunked(request) ? -1 : HttpUtil.getContentLength(request, 0L);
        this.owesContinue = HttpUtil.is100ContinueExpected(request);
    }

    long declaredBytes() {
        return declaredBytes;
    }

    long takenBytes() {
        return takenBytes;
    }

    @Override
    public int read() throws ClientException {
        return fill() ? piece.readUnsignedByte() : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws ClientException {
        if (length == 0) {
            return 0;
        }
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, piece.readableBytes());
        piece.readBytes(target, offset, count);
        return count;
    }

    /** Some clients lose their place in the connection if a success comes without the 100 that they asked for. */
    void sendContinue() throws ClientException {
        if (owesContinue) {
            owesContinue = false;
            outbox.write(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
        }
    }

    /** Whether the next request can be reached cheaply. Without a 100 it cannot: the body may or may not follow. */
    boolean isSkippable() {
        return ended
                || (!broken && !owesContinue && declaredBytes >= 0 && declaredBytes - takenBytes <= MAX_SKIPPED_BYTES);
    }

    void skipRest() throws ClientException {
        while (fill()) {
            piece.skipBytes(piece.readableBytes());
        }
    }

    void release() {
        piece.release();
        piece = Unpooled.EMPTY_BUFFER;
    }

    private boolean fill() throws ClientException {
        while (!piece.isReadable() && !ended) {
            release();
            sendContinue();
            try {
                accept(inbox.takePiece());
            } catch (ClientException e) {
                broken = true;
                throw e;
            }
        }
        return !ended;
    }

    private void accept(@Nullable ByteBuf next) throws ClientException {
        if (next == null) {
            if (takenBytes < declaredBytes) {
                throw new ClientException(ClientException.Fault.CLOSED);
            }
            ended = true;
            return;
        }
        piece = next;
        takenBytes += next.readableBytes();
        if (takenBytes - takenAtRenewal >= PROGRESS_BYTES) {
            takenAtRenewal = takenBytes;
            patience.renew();
        }
    }
}
