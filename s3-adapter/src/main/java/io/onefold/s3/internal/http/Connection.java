package io.onefold.s3.internal.http;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's connection: the event loop fills its inbox, and {@link #serve} answers the requests in order. */
final class Connection extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    private final Patience patience = new Patience();
    private final SocketChannel channel;
    private final HttpHandler handler;
    private final Duration timeout;
    private final Inbox inbox;
    private final Outbox outbox;
    private final InetAddress remoteAddress;
    private final boolean needsTls;
    private volatile @Nullable String tlsProtocol;
    private volatile boolean stopping;

    Connection(SocketChannel channel, boolean needsTls, HttpHandler handler, Duration timeout) {
        this.remoteAddress = channel.remoteAddress().getAddress();
        this.needsTls = needsTls;
        this.channel = channel;
        this.handler = handler;
        this.timeout = timeout;
        this.inbox = new Inbox(channel.config(), patience);
        this.outbox = new Outbox(channel, patience);
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        long tickNanos = timeout.toNanos() / Patience.TICKS_PER_TIMEOUT;
        Future<?> watch =
                channel.eventLoop().scheduleWithFixedDelay(this::tick, tickNanos, tickNanos, TimeUnit.NANOSECONDS);
        channel.closeFuture().addListener(closed -> watch.cancel(false));
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        inbox.add(message);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        inbox.wake();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent || event instanceof SslCloseCompletionEvent) {
            inbox.end(ClientException.Fault.CLOSED);
        } else if (event instanceof SslHandshakeCompletionEvent handshake && handshake.isSuccess()) {
            tlsProtocol = channel.pipeline()
                    .get(SslHandler.class)
                    .engine()
                    .getSession()
                    .getProtocol();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        inbox.end(ClientException.Fault.CLOSED);
        outbox.fail();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause.getCause() instanceof SSLException) {
            LOG.debug(
                    "TLS with {} failed: {}",
                    remoteAddress.getHostAddress(),
                    cause.getCause().getMessage());
        } else if (!(cause instanceof IOException)) {
            LOG.warn("Closing a connection after an unexpected failure", cause);
        }
        abort();
    }

    /** Closes once the request in flight, if any, is answered. */
    void stop() {
        stopping = true;
        inbox.stop();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing more can be done for a connection that fails to close.
    void abort() {
        channel.close();
    }

    /** Runs on the connection's own thread until there is no more to answer. */
    void serve() {
        boolean orderly = false;
        try {
            boolean saidFarewell = answerAll();
            outbox.drain();
            if (saidFarewell) {
                Linger.start(channel, timeout);
                orderly = true;
            }
        } catch (IOException e) {
            LOG.debug("A connection ended early: {}", e.toString());
        } finally {
            inbox.discard();
            if (!orderly) {
                abort();
            }
        }
    }

    /** Returns whether anything was answered, in which case the client may still be reading that. */
    private boolean answerAll() throws IOException {
        boolean answered = false;
        for (HttpRequest request = inbox.takeRequest(); request != null; request = inbox.takeRequest()) {
            // Normally long done. It keeps a client that only sends from piling up responses.
            outbox.drain();
            patience.renew();
            answered = true;
            HttpHandler.Refusal refusal = refusal(request);
            if (refusal != null) {
                outbox.write(handler.refuse(refusal).farewell());
                break;
            }
            if (!answer(request)) {
                break;
            }
            patience.renew();
        }
        return answered;
    }

    /** Returns whether the connection can carry another request. */
    private boolean answer(HttpRequest request) throws IOException {
        RequestBody body = new RequestBody(request, inbox, outbox, patience);
        try {
            Exchange exchange = new Exchange(request, remoteAddress, tlsProtocol, body, outbox, () -> stopping);
            handler.handle(exchange);
            if (!exchange.isFinished()) {
                throw new IOException("a response was left unfinished");
            }
            return exchange.keepsAlive() && skipped(body);
        } finally {
            body.release();
        }
    }

    private static boolean skipped(RequestBody body) {
        try {
            body.skipRest();
            return true;
        } catch (ClientException e) {
            return false;
        }
    }

    private HttpHandler.@Nullable Refusal refusal(HttpRequest request) {
        if (needsTls && tlsProtocol == null) {
            return HttpHandler.Refusal.NOT_TLS;
        }
        if (request.decoderResult().isFailure()) {
            return switch (request.decoderResult().cause()) {
                case TooLongHttpLineException e -> HttpHandler.Refusal.TARGET_TOO_LONG;
                case TooLongHttpHeaderException e -> HttpHandler.Refusal.HEADERS_TOO_LARGE;
                default -> HttpHandler.Refusal.MALFORMED;
            };
        }
        if (request.headers().contains(HttpHeaderNames.TRANSFER_ENCODING)) {
            String codings = String.join(",", request.headers().getAll(HttpHeaderNames.TRANSFER_ENCODING));
            return codings.equalsIgnoreCase("chunked") ? null : HttpHandler.Refusal.UNKNOWN_TRANSFER_ENCODING;
        }
        return null;
    }

    private void tick() {
        if (!patience.tick()) {
            return;
        }
        if (outbox.isBehind()) {
            abort();
        } else {
            patience.renew();
            inbox.end(ClientException.Fault.STALLED);
        }
    }
}
