package io.onefold.server.internal.cluster.raft;

import io.onefold.core.StoreUnavailableException;
import io.onefold.server.internal.cluster.raft.Consensus.Peer;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.proto.RaftProtos.RaftPeerRole;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.rpc.CallId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.raftlog.RaftLog;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Who leads, and for how long nobody has. Time is counted in ticks, so that a process that was itself frozen concludes
 * nothing from that. It also deposes this node if it leads to no purpose. That is never urgent, since no read rests on a
 * lease and the others elect a leader without it, so a majority that is only slow does not cost an election.
 */
final class Watch {
    private static final Logger LOG = LoggerFactory.getLogger(Watch.class);

    record Leader(Peer peer, long term) {}

    private final Host host;
    private final AtomicLong leaderlessTicks = new AtomicLong();
    private long lonelyTicks;
    private long stalledTicks;
    private long lastFlushed;
    private long announcedTerm;

    Watch(Host host) {
        this.host = host;
    }

    Optional<Leader> leader() {
        RaftServer.Division division = host.latest();
        long term = division.getInfo().getCurrentTerm();
        return Optional.ofNullable(division.getInfo().getLeaderId())
                .map(id -> division.getRaftConf().getPeer(id, RaftPeerRole.FOLLOWER, RaftPeerRole.LISTENER))
                .map(peer -> new Leader(Peers.of(peer), term));
    }

    /** The leader, if it has been heard of lately. */
    Optional<Leader> activeLeader() {
        return leader().filter(
                        known -> !lasted(leaderlessTicks.get(), host.tuning().silence()));
    }

    boolean stillLeads(Leader leader) {
        return leader().filter(leader::equals).isPresent();
    }

    void heardLeader() {
        leaderlessTicks.set(0);
    }

    /** Throws if a call that has until {@code deadlineNanos} should give up. */
    void requireHope(long deadlineNanos, @Nullable IOException lastFailure) throws StoreUnavailableException {
        host.requireSound();
        if (lasted(leaderlessTicks.get(), host.tuning().patience()) || System.nanoTime() - deadlineNanos > 0) {
            String message = "This node cannot reach a majority of the cluster's voters";
            throw lastFailure == null
                    ? new StoreUnavailableException(message)
                    : new StoreUnavailableException(message + " (" + lastFailure.getMessage() + ")", lastFailure);
        }
    }

    boolean isUp(String peer) {
        return peer.equals(host.identity().self())
                || host.appenders().answeredWithin(peer, host.tuning().silence());
    }

    void tick() {
        leaderlessTicks.incrementAndGet();
        RaftServer.Division division = host.latest();
        leader().filter(leader -> leader.term() > announcedTerm).ifPresent(leader -> {
            announcedTerm = leader.term();
            LOG.info(
                    "The node at {} leads the cluster, in term {}",
                    leader.peer().address(),
                    leader.term());
        });
        if (!division.getInfo().isLeader() || !division.getInfo().isAlive()) {
            lonelyTicks = 0;
            stalledTicks = 0;
            return;
        }
        host.appenders().running().forEach(Appender::vouch);
        lonelyTicks = Peers.isMajority(division.getRaftConf(), this::isUp) ? 0 : lonelyTicks + 1;
        if (lonelyTicks == 0 && division.getInfo().isLeaderReady()) {
            heardLeader();
        }
        RaftLog log = division.getRaftLog();
        long flushed = log.getFlushIndex();
        stalledTicks = flushed == lastFlushed && flushed < log.getNextIndex() - 1 ? stalledTicks + 1 : 0;
        lastFlushed = flushed;
        if (lasted(Math.max(lonelyTicks, stalledTicks), host.tuning().patience())) {
            LOG.warn(
                    "This node stops leading: {}",
                    lonelyTicks >= stalledTicks ? "it hears no majority" : "its disk is stuck");
            lonelyTicks = 0;
            stalledTicks = 0;
            stepDown(division);
        }
    }

    /** Has the voter that has most of the log lead in this node's place, which spares the wait for an election. */
    void handOver() throws IOException {
        RaftServer.Division division = host.running();
        Peer heir = Peers.voters(division).stream()
                .filter(voter -> !voter.id().equals(host.identity().self()) && isUp(voter.id()))
                .max(Comparator.comparingLong(voter -> host.appenders().matchIndex(voter.id())))
                .orElseThrow(() -> new StoreUnavailableException("no other voter is up"));
        RaftClientReply reply =
                division.getRaftServer().transferLeadership(transfer(division, RaftPeerId.valueOf(heir.id())));
        if (!reply.isSuccess()) {
            throw new StoreUnavailableException(String.valueOf(reply.getException()));
        }
    }

    private TransferLeadershipRequest transfer(RaftServer.Division division, @Nullable RaftPeerId heir) {
        return new TransferLeadershipRequest(
                host.client(),
                division.getId(),
                host.identity().groupId(),
                CallId.getAndIncrement(),
                heir,
                host.tuning().silence().toMillis());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // If it fails, it becomes due again.
    private void stepDown(RaftServer.Division division) {
        try {
            division.getRaftServer().transferLeadershipAsync(transfer(division, null));
        } catch (IOException e) {
            LOG.debug("Cannot step down", e);
        }
    }

    private boolean lasted(long ticks, Duration time) {
        return ticks * host.tuning().tick().toNanos() > time.toNanos();
    }
}
