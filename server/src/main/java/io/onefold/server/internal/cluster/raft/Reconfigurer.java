package io.onefold.server.internal.cluster.raft;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.server.internal.cluster.raft.Consensus.Peer;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.RaftPeerRole;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.exceptions.ReconfigurationTimeoutException;
import org.apache.ratis.rpc.CallId;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;

/**
 * The leader's part in changing the group. It changes one voter at a time, and changes a role by removing the peer and adding
 * it again: a new leader of Ratis 3.3.0 drops the old half of a joint configuration, and fails on a peer with a role in each.
 */
final class Reconfigurer {
    /** What a step comes to. The codes are part of the protocol. */
    static final int MORE = 0;

    static final int DONE = 1;
    static final int REFUSED = 2;

    private static final class Refusal extends IOException {
        Refusal(String message) {
            super(message);
        }
    }

    private final Host host;
    private final Watch watch;
    private final ReentrantLock busy = new ReentrantLock();

    Reconfigurer(Host host, Watch watch) {
        this.host = host;
        this.watch = watch;
    }

    /** Takes the next step towards the wanted group, and returns a code and a refusal's reason. */
    Bytes step(List<Peer> voters, List<Peer> followers) throws IOException {
        if (!busy.tryLock()) {
            throw new StoreUnavailableException("it is busy with another change");
        }
        try {
            return new ByteSink()
                    .u8(advance(host.running(), voters, followers) ? DONE : MORE)
                    .view();
        } catch (Refusal e) {
            return new ByteSink()
                    .u8(REFUSED)
                    .text(String.valueOf(e.getMessage()))
                    .view();
        } catch (ReconfigurationTimeoutException e) {
            return new ByteSink()
                    .u8(REFUSED)
                    .text("a node fell silent while it was being added")
                    .view();
        } finally {
            busy.unlock();
        }
    }

    private boolean advance(RaftServer.Division division, List<Peer> wantedVoters, List<Peer> wantedFollowers)
            throws IOException {
        RaftConfiguration group = division.getRaftConf();
        if (!division.getInfo().isLeaderReady()
                || !group.getPreviousPeers().isEmpty()
                || group.getLogEntryIndex() > division.getRaftLog().getLastCommittedIndex()) {
            throw new StoreUnavailableException("it does not lead, or the last change is not complete");
        }
        List<Peer> voters = Peers.voters(division);
        List<Peer> followers = Peers.followers(division);
        List<Peer> staying = followers.stream()
                .filter(peer -> wantedFollowers.contains(peer) || wantedVoters.contains(peer))
                .toList();
        // A voter whose address changes must leave before it can come.
        Optional<Peer> coming = wantedVoters.stream()
                .filter(peer -> voters.stream().noneMatch(voter -> voter.id().equals(peer.id())))
                .findFirst();
        Optional<Peer> leaving = voters.stream()
                .filter(peer -> !wantedVoters.contains(peer))
                .min(Comparator.comparing((Peer peer) -> watch.isUp(peer.id())).thenComparing(this::isSelf));
        Optional<Peer> following = wantedFollowers.stream()
                .filter(peer -> !followers.contains(peer))
                .findFirst();

        if (staying.size() < followers.size()) {
            change(division, voters, staying);
        } else if (coming.isPresent() && (leaving.isEmpty() || voters.size() <= wantedVoters.size())) {
            promote(division, coming.get(), voters, followers);
        } else if (leaving.isPresent()) {
            retire(division, leaving.get(), voters, followers, wantedFollowers.contains(leaving.get()));
        } else if (following.isPresent()) {
            requireAnswer(following.get());
            change(division, voters, with(followers, following.get()));
        } else {
            return true;
        }
        return false;
    }

    private void promote(RaftServer.Division division, Peer peer, List<Peer> voters, List<Peer> followers)
            throws IOException {
        requireAnswer(peer);
        change(division, voters, without(followers, peer));
        change(division, with(voters, peer), without(followers, peer));
    }

    private void retire(
            RaftServer.Division division, Peer peer, List<Peer> voters, List<Peer> followers, boolean follows)
            throws IOException {
        List<Peer> rest = without(voters, peer);
        if (!Peers.isMajority(rest, watch::isUp)) {
            throw new Refusal("without the node at " + peer.address() + " no majority of the voters would be up");
        }
        if (isSelf(peer)) {
            watch.handOver();
            return;
        }
        boolean wasUp = watch.isUp(peer.id());
        change(division, rest, followers);
        if (follows && wasUp) {
            change(division, rest, with(followers, peer));
        }
    }

    /** Asks a few times, since a newcomer may be just starting. */
    private void requireAnswer(Peer peer) throws IOException {
        for (long start = System.nanoTime(); ; ) {
            try {
                host.wire().ask(peer, Wire.Kind.TERM, Bytes.EMPTY, host.tuning().patience());
                return;
            } catch (StoreUnavailableException e) {
                if (System.nanoTime() - start > host.tuning().silence().toNanos()) {
                    throw new Refusal("node " + peer.id() + " cannot be added. " + e.getMessage());
                }
                Wire.pause(host.tuning().tick());
            }
        }
    }

    private void change(RaftServer.Division division, List<Peer> voters, List<Peer> followers) throws IOException {
        RaftConfiguration group;
        synchronized (division) {
            group = division.getRaftConf();
            for (Appender appender : host.appenders().running()) {
                if (group.getPeer(appender.getFollowerId(), RaftPeerRole.FOLLOWER, RaftPeerRole.LISTENER) != null) {
                    host.internals().settle(appender.getFollower());
                }
            }
        }
        List<Peer> present = Peers.of(group.getCurrentPeers());
        if (Stream.concat(present.stream(), voters.stream())
                        .filter(peer -> present.contains(peer) != voters.contains(peer))
                        .count()
                > 1) {
            throw new StoreUnavailableException("another leader has changed the group meanwhile");
        }
        SetConfigurationRequest.Arguments arguments = SetConfigurationRequest.Arguments.newBuilder()
                .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
                .setServersInCurrentConf(List.copyOf(group.getCurrentPeers()))
                .setListenersInCurrentConf(List.copyOf(group.getCurrentPeers(RaftPeerRole.LISTENER)))
                .setServersInNewConf(Peers.forRatis(voters))
                .setListenersInNewConf(Peers.forRatis(followers))
                .build();
        requireSuccess(division.getRaftServer()
                .setConfiguration(new SetConfigurationRequest(
                        host.client(),
                        division.getId(),
                        host.identity().groupId(),
                        CallId.getAndIncrement(),
                        arguments)));
    }

    private static void requireSuccess(RaftClientReply reply) throws IOException {
        if (!reply.isSuccess()) {
            throw new StoreUnavailableException(String.valueOf(reply.getException()));
        }
    }

    private boolean isSelf(Peer peer) {
        return peer.id().equals(host.identity().self());
    }

    private static List<Peer> with(List<Peer> peers, Peer peer) {
        return Stream.concat(peers.stream(), Stream.of(peer)).toList();
    }

    private static List<Peer> without(List<Peer> peers, Peer peer) {
        return peers.stream().filter(each -> !each.equals(peer)).toList();
    }
}
