package io.onefold.server.internal.cluster.raft;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.server.internal.cluster.raft.Consensus.Peer;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;

/**
 * Finds an index that covers all that has been committed. It is the leader's commit index, once a majority has said, after the
 * question was asked, that it knows no later term. Ratis 3.3.0 skips that check while the commit index stands still, so a
 * deposed leader of its would answer with a stale index.
 */
final class ReadIndex {
    /** Beyond this a voter is not asked, so that questions do not pile up for one that is frozen. */
    private static final int MAX_UNANSWERED = 16;

    private final Host host;
    private final Watch watch;
    private final Rounds questions = new Rounds();
    private final Rounds confirmations = new Rounds();
    private final Map<String, Semaphore> unanswered = new ConcurrentHashMap<>();

    ReadIndex(Host host, Watch watch) {
        this.host = host;
        this.watch = watch;
    }

    long find() throws IOException {
        return host.latest().getInfo().isLeader() ? confirmed() : questions.join(this::askLeader);
    }

    /** The asker's term counts as its answer. Among three voters that is a majority, and saves a round trip. */
    long answer(String asker, long askersTerm) throws IOException {
        RaftServer.Division division = host.running();
        long term = division.getInfo().getCurrentTerm();
        long index = commitIndex(division, term);
        boolean enough = askersTerm <= term
                && Peers.isMajority(
                        division.getRaftConf(),
                        id -> id.equals(asker) || id.equals(host.identity().self()));
        return enough && division.getInfo().getCurrentTerm() == term ? index : confirmed();
    }

    private long askLeader() throws IOException {
        Watch.Leader leader = watch.leader().orElseThrow(() -> new StoreUnavailableException("no leader is known"));
        Bytes question = new ByteSink()
                .text(host.identity().self())
                .varint(host.running().getInfo().getCurrentTerm())
                .view();
        CompletableFuture<Bytes> reply = host.wire()
                .send(
                        leader.peer(),
                        Wire.Kind.READ_INDEX,
                        question,
                        host.tuning().election());
        while (!Wire.settles(reply, host.tuning().tick().toNanos())) {
            if (!watch.stillLeads(leader)) {
                throw new StoreUnavailableException("the leader has changed");
            }
        }
        return new ByteSource(Wire.await(reply)).varint();
    }

    private long confirmed() throws IOException {
        return confirmations.join(() -> {
            RaftServer.Division division = host.running();
            long term = division.getInfo().getCurrentTerm();
            long index = commitIndex(division, term);
            RaftConfiguration group = division.getRaftConf();
            if (!Wire.settles(poll(group, term), host.tuning().election().toNanos())) {
                throw new StoreUnavailableException("no majority confirms the leader");
            }
            requireLeads(division, term);
            return index;
        });
    }

    /** Completes when a majority knows no term after {@code term}. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private CompletableFuture<Boolean> poll(RaftConfiguration group, long term) {
        CompletableFuture<Boolean> confirmed = new CompletableFuture<>();
        Set<String> agreed = ConcurrentHashMap.newKeySet();
        Consumer<String> agree = id -> {
            agreed.add(id);
            if (Peers.isMajority(group, agreed::contains)) {
                confirmed.complete(true);
            }
        };
        agree.accept(host.identity().self());
        for (Peer voter : Peers.of(group.getAllPeers())) {
            Semaphore room = unanswered.computeIfAbsent(voter.id(), id -> new Semaphore(MAX_UNANSWERED));
            if (!voter.id().equals(host.identity().self()) && room.tryAcquire()) {
                host.wire()
                        .send(voter, Wire.Kind.TERM, Bytes.EMPTY, host.tuning().election())
                        .whenComplete((reply, failure) -> {
                            room.release();
                            if (failure == null && isAtMost(reply, term)) {
                                agree.accept(voter.id());
                            }
                        });
            }
        }
        return confirmed;
    }

    private static boolean isAtMost(Bytes reply, long term) {
        try {
            return new ByteSource(reply).varint() <= term;
        } catch (IOException e) {
            return false;
        }
    }

    private static long commitIndex(RaftServer.Division division, long term) throws IOException {
        requireLeads(division, term);
        long index = division.getRaftLog().getLastCommittedIndex();
        requireLeads(division, term);
        return index;
    }

    /** A leader knows all that is committed only once it has committed an entry of its own. */
    private static void requireLeads(RaftServer.Division division, long term) throws IOException {
        if (!division.getInfo().isLeaderReady() || division.getInfo().getCurrentTerm() != term) {
            throw new StoreUnavailableException("it does not lead");
        }
    }
}
