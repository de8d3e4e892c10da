package io.onefold.server.internal.cluster.raft;

import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.server.internal.cluster.raft.Consensus.Peer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.rpc.CallId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppenderBase;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings the leader's log to one peer, a batch at a time. Unlike Ratis's own appender it misses no signal, and announces each
 * commit at once, for which a submitter on that peer is waiting.
 */
final class Appender extends LogAppenderBase {
    private static final Logger LOG = LoggerFactory.getLogger(Appender.class);
    private static final int BATCH_BYTES = 1 << 20;
    private static final int SLOWEST_BYTES_PER_MILLISECOND = 256;

    private final Host host;
    private final Peer peer;
    private final Semaphore news = new Semaphore(0);
    private long announcedCommit = RaftLog.INVALID_LOG_INDEX;
    private volatile long answeredAtNanos;

    Appender(Host host, RaftServer.Division division, LeaderState leader, FollowerInfo follower) {
        super(division, leader, follower);
        this.host = host;
        this.peer = Peers.of(follower.getPeer());
        answeredAtNanos = System.nanoTime() - host.tuning().silence().toNanos();
    }

    boolean answeredWithin(Duration time) {
        return isRunning() && System.nanoTime() - answeredAtNanos < time.toNanos();
    }

    /** Ratis would depose a leader after one election timeout without answers. The {@link Watch} judges that instead. */
    void vouch() {
        if (!getLeaderState().isFollowerBootstrapping(getFollower())) {
            getFollower().updateLastRpcResponseTime();
        }
    }

    private void answered() {
        answeredAtNanos = System.nanoTime();
        getFollower().updateLastRpcResponseTime();
    }

    @Override
    public void notifyLogAppender() {
        if (news.availablePermits() == 0) {
            news.release();
        }
    }

    @Override
    public long getCallId() {
        return CallId.get();
    }

    @Override
    public Comparator<Long> getCallIdComparator() {
        return CallId.getComparator();
    }

    @Override
    public void run() throws InterruptedException {
        getFollower().setAttemptedToInstallSnapshot();
        // A newcomer may have most of the log already. Asking costs one round trip.
        boolean probing = true;
        while (isRunning()) {
            try {
                news.drainPermits();
                if (probing) {
                    getFollower().setNextIndex(getRaftLog().getNextIndex());
                }
                step();
                probing = false;
                if (!hasAppendEntries() && announcedCommit >= getRaftLog().getLastCommittedIndex()) {
                    awaitNews();
                }
            } catch (IOException | RuntimeException e) {
                LOG.debug("Cannot send the log to {}", peer, e);
                probing = true;
                if (getLeaderState().isFollowerBootstrapping(getFollower())) {
                    // Only this makes a busy leader look whether a newcomer's time is up.
                    getLeaderState().onFollowerSuccessAppendEntries(getFollower());
                }
                Thread.sleep(host.tuning().tick());
            }
        }
    }

    private boolean awaitNews() throws InterruptedException {
        return news.tryAcquire(host.tuning().heartbeat().toNanos(), TimeUnit.NANOSECONDS);
    }

    private void step() throws IOException {
        RaftLog log = getRaftLog();
        long next = getFollower().getNextIndex();
        long end = log.getNextIndex();
        TermIndex previous = getPrevious(next);
        if ((previous == null && next > 0) || (next < end && log.getTermIndex(next) == null)) {
            sendSnapshot();
            return;
        }
        List<LogEntryProto> entries = new ArrayList<>();
        for (int bytes = 0; next + entries.size() < end && bytes < BATCH_BYTES; ) {
            entries.add(Objects.requireNonNull(log.get(next + entries.size()), "purged meanwhile"));
            bytes += entries.getLast().getSerializedSize();
        }
        long last = next + entries.size() - 1;
        long commit = Math.min(log.getLastCommittedIndex(), last);
        // This throws if the term has changed, so the entries are this leader's.
        AppendEntriesRequestProto request =
                getLeaderState()
                        .newAppendEntriesRequestProto(getFollower(), entries, previous, CallId.getAndIncrement())
                        .toBuilder()
                        .setLeaderCommit(commit)
                        .clearCommitInfos()
                        // Until this is false a peer starts no election timer, which suits one that does not vote.
                        .setInitializing(getServer().getRaftConf().getPeer(getFollowerId()) == null)
                        .build();
        getFollower().updateLastRpcSendTime(entries.isEmpty());
        AppendEntriesReplyProto reply = AppendEntriesReplyProto.parseFrom(
                ask(Wire.Kind.APPEND, Bytes.of(request.toByteArray())).buffer());
        switch (reply.getResult()) {
            case SUCCESS -> {
                announcedCommit = commit;
                getFollower().setNextIndex(last + 1);
                if (getFollower().updateMatchIndex(last) || getLeaderState().isFollowerBootstrapping(getFollower())) {
                    getLeaderState().onFollowerSuccessAppendEntries(getFollower());
                }
            }
            case INCONSISTENCY -> getFollower().setNextIndex(Math.min(reply.getNextIndex(), end));
            default -> {
                getLeaderState().onFollowerTerm(getFollower(), reply.getTerm());
                throw new IOException("it follows a later leader");
            }
        }
    }

    private void sendSnapshot() throws IOException {
        // The file stays readable when a newer one takes its name.
        try (FileChannel file = FileChannel.open(host.folder().snapshotFile())) {
            InputStream in = Channels.newInputStream(file);
            long size = file.size();
            TermIndex last = Snapshot.last(new ByteSource(Bytes.of(in.readNBytes(Snapshot.HEAD_BYTES))));
            file.position(0);
            do {
                ByteSink piece =
                        new ByteSink().varint(last.getIndex()).varint(size).varint(file.position());
                Bytes reply = ask(
                        Wire.Kind.SNAPSHOT,
                        piece.bytes(Bytes.of(in.readNBytes(BATCH_BYTES))).view());
                if (new ByteSource(reply).varint() == 0) {
                    throw new CorruptDataException("the snapshot arrived damaged");
                }
            } while (file.position() < size);
            getFollower().setNextIndex(last.getIndex() + 1);
        } catch (OnefoldException | NoSuchFileException e) {
            if (!(e instanceof StoreUnavailableException)) {
                host.wantSnapshot();
            }
            throw e;
        }
    }

    /** A peer that is busy with its disk is asked for signs of life meanwhile, so that a slow sync costs no election. */
    private Bytes ask(Wire.Kind kind, Bytes body) throws IOException {
        Tuning tuning = host.tuning();
        Duration limit = (kind == Wire.Kind.APPEND ? tuning.silence() : tuning.patience())
                .plusMillis(body.length() / SLOWEST_BYTES_PER_MILLISECOND);
        CompletableFuture<Bytes> reply = host.wire().send(peer, kind, body, limit);
        while (!Wire.settles(reply, tuning.heartbeat().toNanos())) {
            CompletableFuture<Bytes> alive = host.wire().send(peer, Wire.Kind.TERM, Bytes.EMPTY, tuning.silence());
            Wire.settles(CompletableFuture.anyOf(reply, alive), tuning.silence().toNanos());
            if (alive.state() == Future.State.SUCCESS) {
                answered();
            }
        }
        Bytes answer = Wire.await(reply);
        answered();
        return answer;
    }
}
