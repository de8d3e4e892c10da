package io.onefold.s3.internal.http;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/**
 * Ends a connection whose client may still be sending. Closing with input unread resets the connection, which can
 * destroy a response that the client has yet to read. So input is dropped until the client closes or time is up.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing more can be done for a connection that fails to close.
final class Linger extends ChannelInboundHandlerAdapter {

    private Linger() {}

    /** Sends the only response of a connection that nothing reads, and ends it. */
    static void after(Response response, SocketChannel channel, Duration limit) {
        channel.pipeline().addLast(new Linger());
        channel.writeAndFlush(response.farewell()).addListener(written -> start(channel, limit));
    }

    /** Call this once the socket has taken the last response. */
    static void start(SocketChannel channel, Duration limit) {
        try {
            channel.eventLoop().execute(() -> begin(channel, limit));
        } catch (RejectedExecutionException stopped) {
            // The event loop closed its channels when it stopped.
        }
    }

    private static void begin(SocketChannel channel, Duration limit) {
        if (channel.isInputShutdown()) {
            channel.close();
            return;
        }
        channel.pipeline().addFirst(new Linger());
        channel.config().setAutoRead(true);
        SslHandler tls = channel.pipeline().get(SslHandler.class);
        if (tls == null) {
            channel.shutdownOutput();
        } else {
            tls.closeOutbound().addListener(notified -> channel.shutdownOutput());
        }
        Future<?> deadline = channel.eventLoop().schedule(() -> channel.close(), limit.toNanos(), TimeUnit.NANOSECONDS);
        channel.closeFuture().addListener(closed -> deadline.cancel(false));
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ReferenceCountUtil.release(message);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            context.close();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }
}
