package io.onefold.s3.internal.http;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.ssl.OptionalSslHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens on one address, and gives each connection, up to a limit, a thread that runs the handler. */
public final class HttpServer {
    /** Room for a listing's prefix and marker, each of 1,024 percent-encoded bytes, and a presigned query. */
    public static final int MAX_REQUEST_LINE_BYTES = 16 << 10;

    public static final int MAX_HEADER_BYTES = 16 << 10;

    private static final Logger LOG = LoggerFactory.getLogger(HttpServer.class);
    private static final int MAX_READ_BYTES = 256 << 10;
    private static final Duration REFUSAL_LINGER = Duration.ofSeconds(1);
    private static final Duration MAX_HANDSHAKE = Duration.ofSeconds(10);
    private static final Duration ABORT_WAIT = Duration.ofSeconds(10);

    private final Map<Connection, Thread> serving = new ConcurrentHashMap<>();
    private final AtomicInteger openConnections = new AtomicInteger();
    private final AtomicInteger refusedConnections = new AtomicInteger();
    /** Signing for a burst of new connections takes seconds, in which an event loop would serve nobody. Each queues one task at most. */
    private final ExecutorService handshakes = Executors.newFixedThreadPool(
            Runtime.getRuntime().availableProcessors(), new DefaultThreadFactory("onefold-s3-tls", true));

    private final HttpHandler handler;
    private final @Nullable Supplier<SslContext> tls;
    private final int maxConnections;
    private final Duration timeout;
    private final EventLoopGroup loops;
    private final Channel listener;
    private final InetSocketAddress address;
    private volatile boolean stopping;

    /**
     * Binds and starts to serve.
     *
     * @param tls gives each new connection its certificate; null for plain HTTP
     * @param timeout how long a client may take over a request's head, or send or read next to nothing
     */
    public HttpServer(
            InetSocketAddress address,
            @Nullable Supplier<SslContext> tls,
            HttpHandler handler,
            int maxConnections,
            Duration timeout)
            throws IOException {
        this.tls = tls;
        this.handler = handler;
        this.maxConnections = maxConnections;
        this.timeout = timeout;
        // Not Netty's epoll transport: it fails to resume a paused socket whose client has finished sending.
        this.loops = new MultiThreadIoEventLoopGroup(
                Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, 16),
                new DefaultThreadFactory("onefold-s3-io"),
                NioIoHandler.newFactory());
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childOption(
                        ChannelOption.RECVBUF_ALLOCATOR,
                        new AdaptiveRecvByteBufAllocator(8 << 10, 16 << 10, MAX_READ_BYTES))
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        accept(channel);
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            stopLoops();
            BindException failure = new BindException("cannot listen on " + address.getHostString() + ":"
                    + address.getPort() + ": " + bound.cause().getMessage());
            failure.initCause(bound.cause());
            throw failure;
        }
        this.listener = bound.channel();
        this.address = (InetSocketAddress) listener.localAddress();
    }

    public InetSocketAddress address() {
        return address;
    }

    /** Stops accepting, waits up to {@code gracePeriod} for the requests in flight, and cuts off the rest. Call it once. */
    public void stop(Duration gracePeriod) {
        stopping = true;
        listener.close().awaitUninterruptibly();
        serving.keySet().forEach(Connection::stop);
        if (!awaitThreads(gracePeriod)) {
            LOG.warn("Cutting off {} requests that did not finish within the grace period", serving.size());
            // Handlers are never interrupted, since that would close any file channel that they are using.
            serving.keySet().forEach(Connection::abort);
            if (!awaitThreads(ABORT_WAIT)) {
                LOG.warn("{} requests are still waiting for the store", serving.size());
            }
        }
        stopLoops();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing more can be done for a connection that fails to close.
    private void accept(SocketChannel channel) {
        channel.pipeline().addLast(new HttpResponseEncoder());
        if (count(channel, openConnections, maxConnections)) {
            serve(channel);
        } else if (count(channel, refusedConnections, maxConnections)) {
            if (tls != null) {
                channel.pipeline().addFirst(handshake(tls.get(), channel));
            }
            Linger.after(handler.refuse(HttpHandler.Refusal.TOO_MANY_CONNECTIONS), channel, REFUSAL_LINGER);
        } else {
            channel.close();
        }
    }

    /** Counts a channel for as long as it is open, unless the limit is reached. */
    private static boolean count(Channel channel, AtomicInteger counter, int limit) {
        if (counter.getAndUpdate(open -> Math.min(open + 1, limit)) == limit) {
            return false;
        }
        channel.closeFuture().addListener(closed -> counter.decrementAndGet());
        return true;
    }

    private SslHandler handshake(SslContext context, Channel channel) {
        SslHandler handshake = context.newHandler(channel.alloc(), handshakes);
        handshake.setHandshakeTimeoutMillis(Math.min(timeout.toMillis(), MAX_HANDSHAKE.toMillis()));
        return handshake;
    }

    private void serve(SocketChannel channel) {
        if (tls != null) {
            // Plain HTTP is let through only as far as the connection, which tells the client what is wrong.
            channel.pipeline().addFirst(new OptionalSslHandler(tls.get()) {
                @Override
                protected SslHandler newSslHandler(ChannelHandlerContext unused, SslContext context) {
                    return handshake(context, channel);
                }
            });
        }
        Connection connection = new Connection(channel, tls != null, handler, timeout);
        HttpDecoderConfig limits = new HttpDecoderConfig()
                .setMaxInitialLineLength(MAX_REQUEST_LINE_BYTES)
                .setMaxHeaderSize(MAX_HEADER_BYTES)
                .setMaxChunkSize(MAX_READ_BYTES);
        channel.pipeline().addLast(new HttpRequestDecoder(limits), connection);
        Thread thread = Thread.ofVirtual().name("onefold-s3").unstarted(() -> {
            try {
                connection.serve();
            } finally {
                serving.remove(connection);
            }
        });
        serving.put(connection, thread);
        if (stopping) {
            connection.stop();
        }
        thread.start();
    }

    private boolean awaitThreads(Duration limit) {
        long startNanos = System.nanoTime();
        try {
            for (Thread thread : serving.values()) {
                if (thread.isAlive() && !thread.join(limit.minusNanos(System.nanoTime() - startNanos))) {
                    return false;
                }
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void stopLoops() {
        loops.shutdownGracefully(0, ABORT_WAIT.toSeconds(), TimeUnit.SECONDS).awaitUninterruptibly();
        handshakes.shutdownNow();
    }
}
