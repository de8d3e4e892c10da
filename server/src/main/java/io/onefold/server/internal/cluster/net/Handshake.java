package io.onefold.server.internal.cluster.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLSession;

/**
 * The proof, inside TLS, that both ends hold the secret. It signs the signer's role and both certificates, so it is worthless
 * when it is reflected, or relayed to a connection with other keys. The caller goes first: who merely connects gets nothing
 * against which to test guesses.
 */
abstract class Handshake extends ByteToMessageDecoder {
    static final int MAGIC = 0x4f464c44;
    /** The magic number and the version, with which every version begins. */
    static final int PREFIX_BYTES = 6;
    /** The prefix, and the lane or the verdict. */
    static final int HEAD_BYTES = 8;

    static final int PROOF_BYTES = 32;
    static final short ACCEPTED = 0;
    static final short WRONG_SECRET = 1;
    static final short OTHER_VERSION = 2;

    private static final int MAX_RAW_BYTES = 16 << 10;

    final Limits limits;
    private final ClusterSecret secret;
    private final SslHandler tls;
    private final boolean caller;
    /** A connection gets one guess. */
    private boolean judged;

    private boolean proven;

    Handshake(Transport transport, boolean caller) {
        this.limits = transport.limits();
        this.secret = transport.secret();
        this.tls = transport.tls().handler(caller);
        this.caller = caller;
    }

    abstract void otherVersion(Channel channel, int version) throws IOException;

    abstract void greeted(Channel channel, byte[] head, byte[] proof) throws IOException, GeneralSecurityException;

    final void install(Channel channel) {
        channel.config().setWriteBufferWaterMark(new WriteBufferWaterMark(128 << 10, 256 << 10));
        channel.config()
                .setRecvByteBufAllocator(
                        new AdaptiveRecvByteBufAllocator(1 << 10, 4 << 10, 256 << 10).maxMessagesPerRead(4));
        channel.pipeline().addLast(new RawLimit(), tls, this);
        Future<?> timer = channel.eventLoop()
                .schedule(
                        () -> {
                            if (!proven) {
                                channel.pipeline()
                                        .fireExceptionCaught(new IOException("the handshake took over "
                                                + limits.handshake().toMillis() + " ms"));
                            }
                        },
                        limits.handshake().toNanos(),
                        TimeUnit.NANOSECONDS);
        Loops.whenClosed(channel, () -> timer.cancel(false));
    }

    @Override
    protected final void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out)
            throws IOException, GeneralSecurityException {
        if (in.readableBytes() < PREFIX_BYTES || judged) {
            return;
        }
        if (in.getInt(in.readerIndex()) != MAGIC) {
            throw new IOException("it is not a Onefold node");
        }
        int version = in.getUnsignedShort(in.readerIndex() + Integer.BYTES);
        if (version != limits.version()) {
            judged = true;
            in.skipBytes(in.readableBytes());
            otherVersion(context.channel(), version);
        } else if (in.readableBytes() >= HEAD_BYTES + PROOF_BYTES) {
            judged = true;
            byte[] head = new byte[HEAD_BYTES];
            byte[] proof = new byte[PROOF_BYTES];
            in.readBytes(head).readBytes(proof);
            greeted(context.channel(), head, proof);
        }
    }

    final byte[] head(int last) {
        return ByteBuffer.allocate(HEAD_BYTES)
                .putInt(MAGIC)
                .putShort((short) limits.version())
                .putShort((short) last)
                .array();
    }

    /** A head and this end's proof for it. */
    final byte[] signed(byte[] head) throws IOException, GeneralSecurityException {
        return ByteBuffer.allocate(HEAD_BYTES + PROOF_BYTES)
                .put(head)
                .put(proof(caller, head))
                .array();
    }

    final boolean isProof(byte[] head, byte[] proof) throws IOException, GeneralSecurityException {
        return MessageDigest.isEqual(proof(!caller, head), proof);
    }

    final void handOver(Channel channel, Connection connection) {
        proven = true;
        channel.pipeline().remove(RawLimit.class);
        channel.pipeline().addLast(connection).remove(this);
    }

    private byte[] proof(boolean byCaller, byte[] head) throws IOException, GeneralSecurityException {
        SSLSession session = tls.engine().getSession();
        MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
        byte[] own = sha256.digest(session.getLocalCertificates()[0].getEncoded());
        byte[] other = sha256.digest(session.getPeerCertificates()[0].getEncoded());
        byte[] role = {(byte) (byCaller ? 'C' : 'L')};
        return secret.sign(role, head, caller ? own : other, caller ? other : own);
    }

    private static final class RawLimit extends ChannelInboundHandlerAdapter {
        private long seenBytes;

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) throws IOException {
            ByteBuf bytes = (ByteBuf) message;
            seenBytes += bytes.readableBytes();
            if (seenBytes > MAX_RAW_BYTES) {
                bytes.release();
                throw new IOException("it sent more than a handshake holds");
            }
            context.fireChannelRead(bytes);
        }
    }
}
