package io.onefold.server.internal.cluster.raft;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.server.internal.cluster.net.Network;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientAsynchronousProtocol;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.rpc.CallId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.RaftServerAsynchronousProtocol;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.apache.ratis.util.function.CheckedSupplier;

/** Answers the requests that come over the {@link Wire}. */
final class Inbox implements Network.Handler {
    private static final int MAX_SNAPSHOT_BYTES = 1 << 30;

    private final Host host;
    private final Watch watch;
    private final ReadIndex readIndex;
    private final Reconfigurer reconfigurer;
    /** Held until the entries are synced: Ratis would confirm, to a second request, entries that are only in memory. */
    private final ReentrantLock writing = new ReentrantLock();

    private long syncedTerm;
    private long arrivingIndex;
    private ByteSink arriving = new ByteSink();

    Inbox(Host host, Watch watch, ReadIndex readIndex) {
        this.host = host;
        this.watch = watch;
        this.readIndex = readIndex;
        this.reconfigurer = new Reconfigurer(host, watch);
    }

    @Override
    public Bytes answer(Bytes bytes) throws IOException {
        Wire.Request request = host.wire().open(bytes, host.identity().self());
        ByteSource in = request.body();
        RaftServer.Division division = host.running();
        try {
            return switch (request.kind()) {
                case VOTE -> vote(division, RequestVoteRequestProto.parseFrom(rest(in).buffer()));
                case APPEND -> alone(() -> append(AppendEntriesRequestProto.parseFrom(rest(in).buffer())));
                case ELECT ->
                    encode(division.getRaftServer()
                            .startLeaderElection(StartLeaderElectionRequestProto.parseFrom(rest(in).buffer())));
                case SNAPSHOT -> alone(() -> Wire.number(receive(in) ? 1 : 0));
                case TERM -> Wire.number(division.getInfo().getCurrentTerm());
                case READ_INDEX -> Wire.number(readIndex.answer(in.text(), in.varint()));
                case SUBMIT -> take(division, rest(in));
                case RECONFIGURE -> reconfigurer.step(Peers.read(in), Peers.read(in));
            };
        } catch (IllegalStateException | CompletionException e) {
            // How Ratis says that it has just closed or changed its role.
            throw new IOException(e);
        }
    }

    private Bytes vote(RaftServer.Division division, RequestVoteRequestProto request) throws IOException {
        RequestVoteReplyProto reply = division.getRaftServer().requestVote(request);
        if (!request.getPreVote()) {
            host.folder().syncVote();
        }
        return encode(reply);
    }

    private Bytes append(AppendEntriesRequestProto request) throws IOException {
        RaftServer.Division division = host.running();
        CompletableFuture<AppendEntriesReplyProto> written =
                ((RaftServerAsynchronousProtocol) division).appendEntriesAsync(request);
        // A log that fails or closes leaves this unanswered.
        while (!Wire.settles(written, host.tuning().tick().toNanos())) {
            if (!host.running().equals(division)) {
                throw new StoreUnavailableException("its log has restarted");
            }
        }
        AppendEntriesReplyProto reply = Wire.await(written);
        if (reply.getTerm() > syncedTerm || request.getLeaderTerm() > syncedTerm) {
            host.folder().syncVote();
            syncedTerm = Math.max(reply.getTerm(), request.getLeaderTerm());
        }
        if (reply.getResult() != AppendEntriesReplyProto.AppendResult.NOT_LEADER) {
            watch.heardLeader();
        }
        return encode(reply);
    }

    /** Returns false if the whole snapshot is here and damaged. */
    private boolean receive(ByteSource in) throws IOException {
        long index = in.varint();
        int size = in.varint(MAX_SNAPSHOT_BYTES);
        int offset = in.varint(size);
        if (offset == 0) {
            arriving = new ByteSink(new byte[size]);
            arrivingIndex = index;
        } else if (index != arrivingIndex || offset > arriving.size()) {
            throw new StoreUnavailableException("it lacks the start of that snapshot");
        }
        if (offset < arriving.size() || arriving.bytes(rest(in)).size() < size) {
            return true;
        }
        Bytes whole = arriving.view();
        arriving = new ByteSink();
        if (!whole.endsInOwnChecksum()) {
            return false;
        }
        host.install(Snapshot.decode(whole, "a leader's snapshot"), whole);
        return true;
    }

    /** The submitter learns the outcome from its own copy of the log. */
    private Bytes take(RaftServer.Division division, Bytes command) throws IOException {
        // What cannot be applied must not get into the log.
        Command.decode(command);
        CompletableFuture<RaftClientReply> reply = ((RaftClientAsynchronousProtocol) division)
                .submitClientRequestAsync(RaftClientRequest.newBuilder()
                        .setClientId(host.client())
                        .setServerId(division.getId())
                        .setGroupId(host.identity().groupId())
                        .setCallId(CallId.getAndIncrement())
                        .setType(RaftClientRequest.writeRequestType())
                        .setMessage(Message.valueOf(
                                UnsafeByteOperations.unsafeWrap(command.array(), command.offset(), command.length())))
                        .build());
        if (reply.isDone() && !Wire.await(reply).isSuccess()) {
            throw new StoreUnavailableException("it does not lead");
        }
        return Bytes.EMPTY;
    }

    private Bytes alone(CheckedSupplier<Bytes, IOException> work) throws IOException {
        try {
            if (!writing.tryLock(host.tuning().election().toNanos(), TimeUnit.NANOSECONDS)) {
                throw new StoreUnavailableException("it is still writing its log");
            }
        } catch (InterruptedException e) {
            throw Wire.interrupted();
        }
        try {
            return work.get();
        } finally {
            writing.unlock();
        }
    }

    private static Bytes rest(ByteSource in) throws IOException {
        return in.bytes(in.remaining());
    }

    private static Bytes encode(MessageLite message) {
        return Bytes.of(message.toByteArray());
    }
}
