package io.onefold.server.internal.cluster.raft;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.server.internal.cluster.raft.Consensus.Peer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.RaftPeerRole;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;

/** Peers as we, Ratis and the wire know them. */
final class Peers {
    private Peers() {}

    static Peer of(RaftPeer peer) {
        return new Peer(peer.getId().toString(), peer.getAddress());
    }

    static List<Peer> of(Collection<RaftPeer> peers) {
        return peers.stream()
                .map(Peers::of)
                .sorted(Comparator.comparing(Peer::id))
                .toList();
    }

    static List<RaftPeer> forRatis(List<Peer> peers) {
        return peers.stream()
                .map(peer -> RaftPeer.newBuilder()
                        .setId(peer.id())
                        .setAddress(peer.address())
                        .build())
                .toList();
    }

    static List<Peer> voters(RaftServer.Division division) {
        return of(division.getRaftConf().getCurrentPeers(RaftPeerRole.FOLLOWER));
    }

    static List<Peer> followers(RaftServer.Division division) {
        return of(division.getRaftConf().getCurrentPeers(RaftPeerRole.LISTENER));
    }

    /** During a change, that takes a majority of the old voters and one of the new. */
    static boolean isMajority(RaftConfiguration group, Predicate<String> counts) {
        return isMajority(of(group.getCurrentPeers()), counts)
                && (group.getPreviousPeers().isEmpty() || isMajority(of(group.getPreviousPeers()), counts));
    }

    static boolean isMajority(List<Peer> voters, Predicate<String> counts) {
        return 2 * voters.stream().map(Peer::id).filter(counts).count() > voters.size();
    }

    static void requireGroup(List<Peer> voters, List<Peer> followers) {
        List<Peer> all = Stream.concat(voters.stream(), followers.stream()).toList();
        if (voters.isEmpty() || all.stream().map(Peer::id).distinct().count() < all.size()) {
            throw new IllegalArgumentException("A group needs a voter, and no id twice: " + voters + ", " + followers);
        }
    }

    static ByteSink write(ByteSink out, List<Peer> peers) {
        out.varint(peers.size());
        peers.forEach(peer -> out.text(peer.id()).text(peer.address()));
        return out;
    }

    static List<Peer> read(ByteSource in) throws IOException {
        List<Peer> peers = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            peers.add(new Peer(in.text(), in.text()));
        }
        return peers;
    }
}
