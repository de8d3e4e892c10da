package io.onefold.server.internal.cluster.lead;

import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.raft.Consensus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Keeps Raft's group equal to the members, with three or five of them voting. */
public record Voters(Control control) {
    private static final int MOST = 5;
    private static final int FEWEST = 3;

    public void adjust() throws IOException {
        Consensus consensus = control.consensus();
        if (!consensus.isLeader()
                || !control.state().open()
                || wanted(control.layout()).isEmpty()) {
            return;
        }
        Optional<Electorate> wanted = wanted(control.latest().layout());
        if (wanted.isPresent() && consensus.isLeader()) {
            consensus.reconfigure(wanted.get().voters, wanted.get().followers);
        }
    }

    private record Electorate(List<Consensus.Peer> voters, List<Consensus.Peer> followers) {}

    public static Consensus.Peer peerOf(Member member) {
        return new Consensus.Peer(member.id().toString(), member.address());
    }

    /** Nothing, if the group is as it should be. */
    private Optional<Electorate> wanted(Layout layout) {
        Set<Consensus.Peer> voting = Set.copyOf(control.consensus().voters());
        Set<Consensus.Peer> following = Set.copyOf(control.consensus().followers());
        // One that is down could not catch up, which would hold back every other change.
        List<Member> members = layout.members().values().stream()
                .filter(member -> member.fate() != Member.Fate.LOST)
                .filter(member -> member.up() || voting.contains(peerOf(member)) || following.contains(peerOf(member)))
                .toList();
        List<Member> candidates = new ArrayList<>(members.stream()
                .filter(member -> member.up() || voting.contains(peerOf(member)))
                .toList());
        long staying = candidates.stream()
                .filter(member -> member.fate() == Member.Fate.STAYING)
                .count();
        long count = staying >= MOST ? MOST : Math.min(FEWEST, candidates.size());
        List<Member> chosen = new ArrayList<>();
        while (chosen.size() < count) {
            chosen.add(Collections.min(
                    candidates,
                    Comparator.<Member, Boolean>comparing(member -> member.fate() != Member.Fate.STAYING)
                            .thenComparing(member -> !voting.contains(peerOf(member)))
                            .thenComparing(member -> !member.up())
                            .thenComparingLong(member -> chosen.stream()
                                    .filter(other -> other.rack().equals(member.rack()))
                                    .count())));
            candidates.remove(chosen.getLast());
        }
        List<Consensus.Peer> voters = chosen.stream().map(Voters::peerOf).toList();
        List<Consensus.Peer> followers = members.stream()
                .map(Voters::peerOf)
                .filter(peer -> !voters.contains(peer))
                .toList();
        return voters.isEmpty() || (voting.equals(Set.copyOf(voters)) && following.equals(Set.copyOf(followers)))
                ? Optional.empty()
                : Optional.of(new Electorate(voters, followers));
    }
}
