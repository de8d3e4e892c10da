package io.onefold.s3.internal.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;

/** A status and headers, with a body that is in memory. The transport sets Content-Length and Connection. */
public final class Response {
    private static final byte[] EMPTY = new byte[0];

    private final HttpHeaders headers = new DefaultHttpHeaders();
    private final int status;
    private final byte[] body;

    public Response(int status) {
        this(status, EMPTY);
    }

    public Response(int status, byte[] body) {
        this.status = status;
        this.body = body;
    }

    /** Sets a header, whose value has one character for each byte. */
    public Response header(String name, String value) {
        headers.set(name, value);
        return this;
    }

    public int status() {
        return status;
    }

    HttpHeaders headers() {
        return headers;
    }

    byte[] body() {
        return body;
    }

    FullHttpResponse whole(ByteBuf content) {
        return new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status), content, headers, EmptyHttpHeaders.INSTANCE);
    }

    /** The whole response, as the last on its connection. */
    FullHttpResponse farewell() {
        headers.set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
        headers.setInt(HttpHeaderNames.CONTENT_LENGTH, body.length);
        return whole(Unpooled.wrappedBuffer(body));
    }
}
