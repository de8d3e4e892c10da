package io.onefold.server.internal.cluster.raft;

import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Collection;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.jspecify.annotations.Nullable;

/** Plugs the {@link Wire} and our {@link Appender} into Ratis. What comes in goes through the {@link Inbox}. */
final class RatisRpc implements ServerFactory, RaftServerRpc {
    private static final String KEY = "onefold.rpc";

    /** Ratis makes this by its name. */
    static final class Type implements RpcType {
        @Override
        public String name() {
            return Type.class.getName();
        }

        @Override
        public RpcFactory newFactory(Parameters parameters) {
            return parameters.getNonNull(KEY, RatisRpc.class);
        }
    }

    private final Host host;

    RatisRpc(Host host) {
        this.host = host;
    }

    Parameters parameters() {
        Parameters parameters = new Parameters();
        parameters.put(KEY, this, RatisRpc.class);
        return parameters;
    }

    @Override
    public RpcType getRpcType() {
        return new Type();
    }

    @Override
    public RaftServerRpc newRaftServerRpc(RaftServer server) {
        return this;
    }

    @Override
    public LogAppender newLogAppender(RaftServer.Division division, LeaderState leader, FollowerInfo follower) {
        return host.appenders().add(new Appender(host, division, leader, follower));
    }

    @Override
    public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
        if (!request.getPreVote()) {
            host.folder().syncVote();
        }
        // A node that was removed keeps running, since it may be added again.
        return RequestVoteReplyProto.parseFrom(ask(request.getServerRequest(), Wire.Kind.VOTE, request)).toBuilder()
                .setShouldShutdown(false)
                .build();
    }

    @Override
    public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
            throws IOException {
        return StartLeaderElectionReplyProto.parseFrom(ask(request.getServerRequest(), Wire.Kind.ELECT, request));
    }

    private ByteBuffer ask(RaftRpcRequestProto header, Wire.Kind kind, MessageLite request) throws IOException {
        RaftPeer to = host.latest().getRaftConf().getPeer(RaftPeerId.valueOf(header.getReplyId()));
        if (to == null) {
            throw new IOException("that peer no longer votes");
        }
        return host.wire()
                .ask(
                        Peers.of(to),
                        kind,
                        Bytes.of(request.toByteArray()),
                        host.tuning().silence())
                .buffer();
    }

    @Override
    public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) {
        throw new UnsupportedOperationException("the appender sends entries itself");
    }

    @Override
    public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request) {
        throw new UnsupportedOperationException("the appender sends snapshots itself");
    }

    @Override
    public @Nullable InetSocketAddress getInetSocketAddress() {
        return null;
    }

    @Override
    public void addRaftPeers(Collection<RaftPeer> peers) {}

    @Override
    public void handleException(RaftPeerId peer, Exception failure, boolean reconnect) {}

    @Override
    public void start() {}

    @Override
    public void close() {}
}
