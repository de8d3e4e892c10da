package io.onefold.server.internal.cluster.net;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The calls of one lane to one node, over one connection. When that ends they all fail, and the next call makes a new link. */
final class Link {
    private static final int MAX_UNSENT = 1024;
    private static final int CONNECT_MILLIS = 3000;
    /** How long a refusal stands, so that eager callers do not keep both ends busy with handshakes. */
    private static final int REFUSAL_MILLIS = 1000;

    private final Transport transport;
    private final PeerAddress address;
    private final Lane lane;
    private final Consumer<Link> forget;
    private final EventLoop loop;
    private final Outbox outbox;
    private final Budget unsent;
    private final AtomicLong lastId = new AtomicLong();
    private final Map<Long, CompletableFuture<Bytes>> calls = new ConcurrentHashMap<>();
    private volatile @Nullable Throwable failure;
    private @Nullable Channel socket;

    Link(Transport transport, PeerAddress address, Lane lane, Consumer<Link> forget) {
        this.transport = transport;
        this.address = address;
        this.lane = lane;
        this.forget = forget;
        this.loop = transport.loops().next();
        this.outbox = new Outbox(loop, transport.traffic().meter(lane.service(), true));
        this.unsent = new Budget(MAX_UNSENT, transport.limits().unsentBytes());
    }

    /** Blocks while the name is looked up. */
    void connect() {
        try {
            InetSocketAddress target = address.resolve();
            Loops.run(loop, () -> connect(target));
        } catch (UnknownHostException e) {
            abort(new IOException("its name is unknown", e));
        }
    }

    void call(Bytes request, CompletableFuture<Bytes> reply, long timeoutNanos)
            throws InterruptedException, TimeoutException {
        unsent.await(request.length(), timeoutNanos);
        long id = lastId.incrementAndGet();
        calls.put(id, reply);
        Loops.whenDone(reply, () -> calls.remove(id));
        Throwable ended = failure;
        if (ended != null) {
            reply.completeExceptionally(ended);
        }
        outbox.send(new Frame(Frame.REQUEST, id, request), reply::isDone, () -> unsent.release(request.length()));
    }

    void abort(Throwable cause) {
        Loops.run(loop, () -> end(cause));
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void connect(InetSocketAddress target) {
        if (failure != null) {
            return;
        }
        ChannelFuture connecting = new Bootstrap()
                .group(loop)
                .channel(NioSocketChannel.class)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
                .option(ChannelOption.TCP_NODELAY, true)
                // A caller's port may be one on which a stopped node will soon listen again.
                .option(ChannelOption.SO_REUSEADDR, true)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        new Greeting().install(channel);
                    }
                })
                .connect(target);
        socket = connecting.channel();
        connecting.addListener(done -> {
            if (!done.isSuccess()) {
                end(done.cause());
            }
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void end(Throwable cause) {
        if (failure != null) {
            return;
        }
        failure = cause;
        if (PeerRefusedException.behind(cause).isPresent() && !loop.isShuttingDown()) {
            loop.schedule(() -> forget.accept(this), REFUSAL_MILLIS, TimeUnit.MILLISECONDS);
        } else {
            forget.accept(this);
        }
        calls.values().forEach(reply -> reply.completeExceptionally(cause));
        outbox.close();
        if (socket != null) {
            Loops.close(socket);
        }
    }

    private final class Greeting extends Handshake {
        Greeting() {
            super(transport, true);
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event)
                throws IOException, GeneralSecurityException {
            if (event instanceof SslHandshakeCompletionEvent done) {
                if (done.isSuccess()) {
                    Loops.send(context.channel(), signed(head(lane.service().code << 8 | lane.depth())));
                } else {
                    end(new IOException(
                            done.cause() instanceof SSLException
                                    ? "what listens there does not speak the protocol between nodes"
                                    : "it closed the connection during the handshake",
                            done.cause()));
                }
            }
        }

        @Override
        void otherVersion(Channel channel, int version) {
            end(new PeerRefusedException(
                    PeerRefusedException.Reason.OTHER_VERSION,
                    "it speaks version " + version + " of the protocol between nodes, and this node version "
                            + limits.version() + "; run the same release on both"));
        }

        @Override
        void greeted(Channel channel, byte[] head, byte[] proof) throws IOException, GeneralSecurityException {
            if (Arrays.equals(head, head(ACCEPTED)) && isProof(head, proof)) {
                handOver(channel, new Replies(channel));
            } else {
                end(new PeerRefusedException(
                        PeerRefusedException.Reason.WRONG_SECRET,
                        "it has another cluster secret; give every node the same " + ClusterSecret.VARIABLE));
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            end(new IOException("it closed the connection during the handshake"));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            end(cause instanceof IOException || cause.getCause() == null ? cause : cause.getCause());
        }
    }

    private final class Replies extends Connection {
        private long lastSeenId;
        private int idleTicks;

        Replies(Channel channel) {
            super(
                    channel,
                    Link.this.outbox,
                    transport.traffic().meter(lane.service(), false),
                    transport.limits().tick(),
                    transport.limits().silentTicks());
        }

        @Override
        boolean admit(byte kind, int length) throws IOException {
            if (kind != Frame.REPLY && kind != Frame.FAILURE) {
                throw new IOException("it sent a frame of kind " + kind);
            }
            return true;
        }

        @Override
        void received(Frame frame) {
            CompletableFuture<Bytes> reply = calls.get(frame.id());
            if (reply != null) {
                frame.settle(reply);
            }
        }

        /** An idle link is first forgotten and only later closed, so that a call that has just found it is not failed. */
        @Override
        boolean ticked() {
            idleTicks = calls.isEmpty() && lastSeenId == lastId.get() ? idleTicks + 1 : 0;
            lastSeenId = lastId.get();
            if (idleTicks == transport.limits().idleTicks()) {
                forget.accept(Link.this);
            } else if (idleTicks
                    > transport.limits().idleTicks() + transport.limits().silentTicks()) {
                end(new IOException("the connection was idle"));
            }
            return true;
        }

        @Override
        void fail(Throwable cause) {
            end(cause);
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            end(new IOException("the connection was closed"));
        }
    }
}
