package io.onefold.s3.internal.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One request and its response, for one thread. */
public final class Exchange {
    private static final int PIECE_BYTES = 256 << 10;

    private final HttpRequest request;
    private final InetAddress remoteAddress;
    private final @Nullable String tlsProtocol;
    private final Map<String, String> commonHeaders = new LinkedHashMap<>();
    private final RequestBody body;
    private final Outbox outbox;
    private final BooleanSupplier stopping;
    private int status;
    private long sentBytes;
    private boolean finished;
    private boolean keepAlive;

    Exchange(
            HttpRequest request,
            InetAddress remoteAddress,
            @Nullable String tlsProtocol,
            RequestBody body,
            Outbox outbox,
            BooleanSupplier stopping) {
        this.request = request;
        this.remoteAddress = remoteAddress;
        this.tlsProtocol = tlsProtocol;
        this.body = body;
        this.outbox = outbox;
        this.stopping = stopping;
    }

    /** The request's head. Its target and header values have one character for each byte that was sent. */
    public HttpRequest request() {
        return request;
    }

    /** The other end of the socket, which may be a proxy. */
    public InetAddress remoteAddress() {
        return remoteAddress;
    }

    /** "TLSv1.2" or "TLSv1.3", or null for plain HTTP. */
    public @Nullable String tlsProtocol() {
        return tlsProtocol;
    }

    /** Sets a header on whichever response is sent, be it an error. */
    public void addToEveryResponse(String name, String value) {
        commonHeaders.put(name, value);
    }

    /** The request's body, which fails with {@link ClientException}. Reading it answers {@code Expect: 100-continue}. */
    public InputStream body() {
        return body;
    }

    /** The length of the request's body, or -1 if it comes in HTTP chunks. */
    public long bodyBytes() {
        return body.declaredBytes();
    }

    /** The response's status, or 0 while another response can still be chosen. */
    public int status() {
        return status;
    }

    public long receivedBytes() {
        return body.takenBytes();
    }

    public long sentBytes() {
        return sentBytes;
    }

    public void send(Response response) throws IOException {
        byte[] content = response.body();
        if (isHead() || content.length == 0) {
            sendHead(response, content.length);
        } else if (content.length <= PIECE_BYTES) {
            sendWhole(response, Unpooled.wrappedBuffer(content));
        } else {
            send(response, content.length, Channels.newChannel(new ByteArrayInputStream(content)));
        }
    }

    /** Sends a response that describes a body of {@code lengthBytes}, and leaves that out. */
    public void sendHead(Response response, long lengthBytes) throws IOException {
        begin(response, lengthBytes);
        outbox.write(response.whole(Unpooled.EMPTY_BUFFER));
        finished = true;
    }

    /** Streams a body. Its start is read before anything is sent, so that a failure there can still be answered. */
    public void send(Response response, long lengthBytes, ReadableByteChannel source) throws IOException {
        ByteBuf first = readPiece(source, lengthBytes);
        if (first.readableBytes() == lengthBytes) {
            sendWhole(response, first);
            return;
        }
        try {
            begin(response, lengthBytes);
            outbox.write(new DefaultHttpResponse(
                    HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status), response.headers()));
            sendPiece(first.retain());
        } finally {
            first.release();
        }
        while (sentBytes < lengthBytes) {
            sendPiece(readPiece(source, lengthBytes - sentBytes));
        }
        outbox.write(LastHttpContent.EMPTY_LAST_CONTENT);
        // The handler's share of memory covers these buffers only until it returns.
        outbox.drain();
        finished = true;
    }

    boolean isFinished() {
        return finished;
    }

    boolean keepsAlive() {
        return keepAlive;
    }

    private boolean isHead() {
        return request.method().equals(HttpMethod.HEAD);
    }

    private void sendWhole(Response response, ByteBuf content) throws IOException {
        try {
            begin(response, content.readableBytes());
            sentBytes = content.readableBytes();
            outbox.write(response.whole(content.retain()));
            finished = true;
        } finally {
            content.release();
        }
    }

    private void sendPiece(ByteBuf piece) throws ClientException {
        sentBytes += piece.readableBytes();
        outbox.write(new DefaultHttpContent(piece));
    }

    private void begin(Response response, long lengthBytes) throws ClientException {
        if (status != 0) {
            throw new IllegalStateException("the request has been answered");
        }
        commonHeaders.forEach(response::header);
        status = response.status();
        if (status < 300) {
            body.sendContinue();
        }
        keepAlive = HttpUtil.isKeepAlive(request) && body.isSkippable() && !stopping.getAsBoolean();
        if (!keepAlive) {
            response.headers().set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
        } else if (!request.protocolVersion().isKeepAliveDefault()) {
            response.headers().set(HttpHeaderNames.CONNECTION, HttpHeaderValues.KEEP_ALIVE);
        }
        if (status != 204 && status != 304) {
            response.headers().set(HttpHeaderNames.CONTENT_LENGTH, Long.toString(lengthBytes));
        }
    }

    private ByteBuf readPiece(ReadableByteChannel source, long remainingBytes) throws IOException {
        int length = (int) Math.min(remainingBytes, PIECE_BYTES);
        ByteBuf piece = outbox.allocate(length);
        try {
            ByteBuffer target = piece.nioBuffer(0, length);
            while (target.hasRemaining()) {
                if (source.read(target) < 0) {
                    throw new EOFException("a response's body is shorter than its stated length");
                }
            }
            return piece.writerIndex(length).retain();
        } finally {
            piece.release();
        }
    }
}
