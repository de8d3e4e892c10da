package io.onefold.server.internal.cluster.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets callers in once they have proved themselves. When too many have yet to, the one that has waited longest goes. */
final class Reception extends ChannelInitializer<Channel> {
    private static final Logger LOG = LoggerFactory.getLogger(Reception.class);

    private final Transport transport;
    private final Handlers handlers;
    private final Complaints complaints = new Complaints();
    private final LinkedHashSet<Channel> strangers = new LinkedHashSet<>();

    Reception(Transport transport, Handlers handlers) {
        this.transport = transport;
        this.handlers = handlers;
    }

    @Override
    protected void initChannel(Channel channel) {
        arrived(channel).ifPresent(Loops::close);
        Loops.whenClosed(channel, () -> left(channel));
        new Examination().install(channel);
    }

    private synchronized Optional<Channel> arrived(Channel channel) {
        strangers.add(channel);
        return strangers.size() > transport.limits().strangers()
                ? Optional.of(strangers.removeFirst())
                : Optional.empty();
    }

    private synchronized void left(Channel channel) {
        strangers.remove(channel);
    }

    private final class Examination extends Handshake {
        Examination() {
            super(transport, false);
        }

        @Override
        void otherVersion(Channel channel, int version) {
            refuse(
                    channel,
                    OTHER_VERSION,
                    "it speaks version " + version + " of the protocol between nodes, and this node version "
                            + limits.version());
        }

        @Override
        void greeted(Channel channel, byte[] head, byte[] proof) throws IOException, GeneralSecurityException {
            if (!isProof(head, proof)) {
                refuse(channel, WRONG_SECRET, "it has another " + ClusterSecret.VARIABLE);
                return;
            }
            Lane lane = Lane.decode(Byte.toUnsignedInt(head[PREFIX_BYTES]), Byte.toUnsignedInt(head[PREFIX_BYTES + 1]));
            left(channel);
            Loops.send(channel, signed(head(ACCEPTED)));
            handOver(channel, new Requests(channel, lane, transport, handlers));
        }

        private void refuse(Channel channel, short verdict, String why) {
            String host = ((InetSocketAddress) channel.remoteAddress()).getHostString();
            if (complaints.isDue(List.of(host, verdict))) {
                LOG.warn("Refused a node at {}: {}", host, why);
            }
            Loops.send(channel, Arrays.copyOf(head(verdict), HEAD_BYTES + PROOF_BYTES));
            Loops.close(channel);
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            LOG.debug("No handshake with {}", context.channel().remoteAddress(), cause);
            Loops.close(context.channel());
        }
    }
}
