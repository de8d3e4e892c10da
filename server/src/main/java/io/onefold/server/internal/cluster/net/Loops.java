package io.onefold.server.internal.cluster.net;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.EventLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;

/** Netty's calls whose outcome shows elsewhere: in the channel's closing, or not at all once the network is closed. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Loops {
    private Loops() {}

    static void run(EventLoop loop, Runnable task) {
        try {
            loop.execute(task);
        } catch (RejectedExecutionException e) {
            // The loop closed its channels before it stopped.
        }
    }

    static void close(Channel channel) {
        channel.close();
    }

    static void whenClosed(Channel channel, Runnable task) {
        channel.closeFuture().addListener(closed -> task.run());
    }

    static void send(Channel channel, byte[] bytes) {
        channel.writeAndFlush(Unpooled.wrappedBuffer(bytes)).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }

    static <T> void whenDone(CompletableFuture<T> future, Runnable task) {
        future.whenComplete((value, failure) -> task.run());
    }
}
