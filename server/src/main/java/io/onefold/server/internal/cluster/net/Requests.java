package io.onefold.server.internal.cluster.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The listening end of a connection. It stops reading while its lane has no room, and while its own replies pile up; those
 * count against no shared budget, so a frozen caller holds up nobody else.
 */
final class Requests extends Connection {
    private static final Logger LOG = LoggerFactory.getLogger(Requests.class);

    private final Lane lane;
    private final Limits limits;
    private final Handlers handlers;
    private int running;
    private long unsentBytes;
    private int unsentReplies;
    /** The room for the frame that is being read. */
    private @Nullable CompletableFuture<Boolean> claim;

    private int claimedBytes;

    Requests(Channel channel, Lane lane, Transport transport, Handlers handlers) {
        super(
                channel,
                new Outbox(channel.eventLoop(), transport.traffic().meter(lane.service(), true)),
                transport.traffic().meter(lane.service(), false),
                transport.limits().tick(),
                3 * transport.limits().silentTicks());
        this.lane = lane;
        this.limits = transport.limits();
        this.handlers = handlers;
    }

    @Override
    boolean admit(byte kind, int length) throws IOException {
        if (kind != Frame.REQUEST) {
            throw new IOException("it sent a frame of kind " + kind);
        }
        if (claim == null) {
            if (isBackedUp() || running >= limits.handlers() / 2) {
                return false;
            }
            claimedBytes = length;
            claim = handlers.budget(lane).claim(length);
            if (!claim.isDone()) {
                Loops.whenDone(claim, () -> Loops.run(channel.eventLoop(), this::resume));
                return false;
            }
        }
        return claim.isDone();
    }

    @Override
    void received(Frame request) {
        claim = null;
        running++;
        handlers.start(lane, request, reply -> Loops.run(channel.eventLoop(), () -> answered(reply)));
    }

    private void answered(Frame reply) {
        running--;
        unsentReplies++;
        unsentBytes += reply.payload().length();
        outbox.send(reply, () -> false, () -> {
            unsentReplies--;
            unsentBytes -= reply.payload().length();
            if (!channel.config().isAutoRead()) {
                Loops.run(channel.eventLoop(), this::resume);
            }
        });
    }

    private boolean isBackedUp() {
        return unsentBytes > limits.unsentBytes() / 4 || unsentReplies > limits.handlers();
    }

    @Override
    boolean ticked() {
        return channel.config().isAutoRead() || !channel.isWritable();
    }

    @Override
    void fail(Throwable cause) {
        LOG.debug("Closing the connection from {}", channel.remoteAddress(), cause);
        Loops.close(channel);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (claim != null) {
            handlers.budget(lane).withdraw(claim, claimedBytes);
            claim = null;
        }
    }
}
