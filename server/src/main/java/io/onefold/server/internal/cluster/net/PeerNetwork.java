package io.onefold.server.internal.cluster.net;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The network over TCP and TLS. Each {@link Lane} to a node has a connection of its own, made on first use, so a heartbeat
 * never waits behind another service's data. If the node has another secret or version, a {@link PeerRefusedException} is the
 * failure's cause.
 */
public final class PeerNetwork implements Network, Closeable {
    private static final int STOP_SECONDS = 10;

    /** One sweep serves all calls, since a timer for each would wake a thread twice. */
    private static final int SWEEP_MILLIS = 20;

    private record Route(String address, Lane lane) {}

    private record Pending(CompletableFuture<Bytes> reply, long dueNanos) {}

    private final Transport transport;
    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("onefold-peer-handler-", 0).daemon().factory());
    private final Map<Route, Link> links = new ConcurrentHashMap<>();
    private final Set<Pending> unanswered = ConcurrentHashMap.newKeySet();
    private final Handlers handlers;
    private final PeerAddress address;
    private volatile boolean closed;

    /** Listens at once. Port 0 takes any free one. */
    public PeerNetwork(PeerAddress address, ClusterSecret secret) throws IOException {
        this(address, secret, Limits.STANDARD);
    }

    PeerNetwork(PeerAddress wanted, ClusterSecret secret, Limits limits) throws IOException {
        InetSocketAddress local;
        try {
            local = wanted.resolve();
        } catch (UnknownHostException e) {
            throw new IOException("Cannot listen for other nodes on " + wanted + ": the name is unknown", e);
        }
        EphemeralTls tls = new EphemeralTls();
        EventLoopGroup loops = new MultiThreadIoEventLoopGroup(
                Math.clamp(Runtime.getRuntime().availableProcessors(), 2, 16),
                new DefaultThreadFactory("onefold-peer-io", true),
                NioIoHandler.newFactory());
        transport = new Transport(limits, secret, tls, new Traffic(), loops);
        handlers = new Handlers(limits, threads);
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(new Reception(transport, handlers))
                .bind(local)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            close();
            throw new IOException(
                    "Cannot listen for other nodes on " + wanted + ": "
                            + bound.cause().getMessage(),
                    bound.cause());
        }
        address = new PeerAddress(
                wanted.host(), ((InetSocketAddress) bound.channel().localAddress()).getPort());
        Future<?> unused =
                loops.scheduleWithFixedDelay(this::failOverdue, SWEEP_MILLIS, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** The address that was given, with the port that was bound. Calls to it use no socket. */
    public PeerAddress address() {
        return address;
    }

    public Traffic traffic() {
        return transport.traffic();
    }

    @Override
    public void serve(Service service, Handler handler) {
        handlers.serve(service, handler);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public CompletableFuture<Bytes> call(String target, Service service, Bytes request, Duration deadline) {
        if (request.length() > MAX_MESSAGE_BYTES) {
            throw new IllegalArgumentException("A request of " + request.length() + " bytes is too long");
        }
        long timeoutNanos = TimeUnit.NANOSECONDS.convert(deadline);
        CompletableFuture<Bytes> reply = new CompletableFuture<>();
        CompletableFuture<Bytes> result = new CompletableFuture<>();
        Pending pending = new Pending(reply, System.nanoTime() + timeoutNanos);
        unanswered.add(pending);
        reply.whenComplete((bytes, failure) -> {
            unanswered.remove(pending);
            if (failure == null) {
                result.complete(bytes);
            } else {
                result.completeExceptionally(unavailable(target, deadline, failure));
            }
        });
        // A request that its caller cancels is not sent, if it is still waiting.
        Loops.whenDone(result, () -> reply.complete(Bytes.EMPTY));
        try {
            send(new Route(target, Handlers.laneFor(service)), request, reply, timeoutNanos);
        } catch (IOException | TimeoutException | IllegalArgumentException | RejectedExecutionException e) {
            reply.completeExceptionally(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            reply.completeExceptionally(new InterruptedIOException("the call was interrupted"));
        }
        return result;
    }

    private void send(Route route, Bytes request, CompletableFuture<Bytes> reply, long timeoutNanos)
            throws IOException, InterruptedException, TimeoutException {
        if (closed) {
            throw stopping();
        }
        if (route.lane().depth() > Lane.MAX_DEPTH) {
            throw new IOException("handlers call each other too deeply");
        }
        Link link = links.get(route);
        if (link == null) {
            PeerAddress target = PeerAddress.parse(route.address());
            if (target.equals(address)) {
                answerHere(route.lane(), request, reply, timeoutNanos);
                return;
            }
            Link fresh = new Link(transport, target, route.lane(), ended -> links.remove(route, ended));
            link = links.putIfAbsent(route, fresh);
            if (link == null) {
                link = fresh;
                threads.execute(fresh::connect);
            }
        }
        link.call(request, reply, timeoutNanos);
    }

    private void answerHere(Lane lane, Bytes request, CompletableFuture<Bytes> reply, long timeoutNanos)
            throws InterruptedException, TimeoutException {
        handlers.budget(lane).await(request.length(), timeoutNanos);
        handlers.start(lane, new Frame(Frame.REQUEST, 0, request), answer -> answer.settle(reply));
    }

    private void failOverdue() {
        long now = System.nanoTime();
        for (Pending pending : unanswered) {
            if (now - pending.dueNanos >= 0) {
                pending.reply.completeExceptionally(new TimeoutException());
            }
        }
    }

    private static StoreUnavailableException unavailable(String target, Duration deadline, Throwable cause) {
        String why = cause instanceof TimeoutException
                ? "it did not answer within " + deadline.toMillis() + " ms"
                : Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        return new StoreUnavailableException("A call to the node at " + target + " failed: " + why, cause);
    }

    private static IOException stopping() {
        return new IOException("this node is stopping");
    }

    /** Fails the calls under way, and gives running handlers some seconds. They are not interrupted, which would close their files. */
    @Override
    public void close() {
        closed = true;
        unanswered.forEach(pending -> pending.reply.completeExceptionally(stopping()));
        links.values().forEach(link -> link.abort(stopping()));
        transport.loops().shutdownGracefully(0, STOP_SECONDS, TimeUnit.SECONDS).awaitUninterruptibly();
        threads.shutdown();
        try {
            threads.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
